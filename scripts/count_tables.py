"""The tables of how far counts hold, which `tables.py` fills."""

from typing import Any

from hf_discourse.publishing.cards import percent
from hf_discourse.research.markdown import markdown


def false_findings(settings: dict[str, Any]) -> str:
    titles = {
        "p_under_05": "*p* < 0.05, %",
        "excludes_0": "Difference's interval excludes 0, %",
        "tables_with_a_finding": "Tables with a `*`, %",
        "rate_missed": "Rate's interval misses, %",
    }
    lines = (
        [name, size, f"{row['rows_tested']:,}", *(percent(row.get(key)) for key in titles)]
        for name, sizes in settings.items()
        for size, row in sizes.items()
    )
    return markdown(["Data", "Units a group", "Rows tested", *titles.values()], lines)


def doubled(items: dict[str, Any]) -> str:
    lines = (
        ["All connectives" if name == "(all)" else f"*{name}*", *map(percent, row.values())]
        for name, row in items.items()
    )
    return markdown(["Doubled", "*p* < 0.05, %", "Marked `*`, %"], lines)


def coverage(corpora: dict[str, Any]) -> str:
    def judged(row: dict[str, Any], kind: str, alone: str) -> list[str]:
        if kind not in row:
            return ["", ""]
        return [percent(row[kind]["covered"]), f"{row[kind]['width'] / row[alone]['width']:.2f}"]

    def cells(name: str, row: dict[str, Any]) -> list[str]:
        values = (row["gold"], row["parsed"], row["corrected"]["mean"])
        return [
            *(f"{100 * v:.0f}%" if "share" in name else f"{1000 * v:.1f}" for v in values),
            *judged(row, "corrected", "alone"),
            f"{row['gold_width'] / row['alone']['width']:.2f}",
            *judged(row, "in_texts", "in_texts_alone"),
        ]

    lines = (
        [corpus, name, *cells(name, row)]
        for corpus, found in corpora.items()
        for name, row in found["rows"].items()
    )
    titles = ["Corpus", "Counted", "Gold", "Parsed", "Corrected, mean", "Covered, %", "Width"]
    titles += ["Width with all checked", "In these texts: covered, %", "In these texts: width"]
    return markdown(titles, lines)


def corrected_tests(corpora: dict[str, Any]) -> str:
    lines = ([name, percent(found["p_under_05"])] for name, found in corpora.items())
    return markdown(["Corpus", "Corrected *p* < 0.05, %"], lines)


def cohesion(report: dict[str, Any]) -> str:
    lines = [
        [
            *(f"`{name}`", f"{row['r']:.2f}"),
            f"{row['partial']:z.2f} [{row['low']:z.2f}, {row['high']:z.2f}]",
            f"{row['with_length']:.2f}",
        ]
        for name, row in report["indices"].items()
    ]
    lines.append(["Length itself", f"{report['length_r']:.2f}", "", ""])
    return markdown(["Index", "*r* with Cohesion", "Length held fixed", "*r* with length"], lines)


def speed(runs: dict[str, Any]) -> str:
    lines = (
        [f"`{command}`", str(run["cpu_seconds"]), str(run["megabytes"])]
        for command, run in runs.items()
    )
    return markdown(["Command", "CPU seconds", "Peak memory, MB"], lines)
