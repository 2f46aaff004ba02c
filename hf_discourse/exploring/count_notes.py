"""What the reader of a count must be told."""

from hf_discourse.exploring.filters import some
from hf_discourse.exploring.inference import FEWEST_CLUSTERS
from hf_discourse.exploring.measures import PER
from hf_discourse.exploring.provenance import provenance
from hf_discourse.exploring.rates import FEWEST_CASES, SIGNIFICANT, Rates
from hf_discourse.exploring.sources import DOCUMENT
from hf_discourse.formats.pages.rendering import short_names

_MOST_DESCRIBED = 20


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1 and not noun.endswith('s'))}"


def group_names(rates: Rates) -> dict[tuple[str, ...], str]:
    """A page or a chart may be passed on, so no name is a full path."""
    names = short_names(value for key in rates.keys for value in key)
    return {key: ", ".join(names[value] for value in key) for key in rates.keys}


def unit_note(rates: Rates) -> str:
    cluster, number = rates.grouping.cluster, rates.grouping.clusters
    return (
        f"The unit of analysis is the {cluster}: there {'is' if number == 1 else 'are'} {number:,}."
    )


def cautions(rates: Rates) -> list[str]:
    """What could make the figures mislead."""
    tally, cluster = rates.tally, rates.grouping.cluster
    lacking = tally.clusters.lacking(cluster)
    layers, repeats = " or ".join(sorted(tally.question.layers)), tally.clusters.repeated_documents
    said = {
        provenance(tally.statuses): True,
        f"Left out, as their {layers} are not annotated: "
        f"{counted(tally.lacking_layer, 'document')}.": tally.lacking_layer,
        f"Counted again, with another's id and text: {counted(repeats, 'document')}.": repeats,
        "Rates in words and in characters cannot be compared; --unit characters gives all one "
        "unit.": " or " in rates.grouping.unit,
        f"With no {cluster}, and so each taken for one: {counted(lacking, 'document')}.": lacking,
        _too_few(rates): not rates.grouping.by_document,
        "Rows with a count of 0 are left out of so large a table.": not rates.has_zeros,
        f"In so large a table, only the {len(rates.studied) - 1:,} commonest items have intervals "
        "and tests.": rates.large_groups and len(rates.studied) < len(rates.items),
    }
    return [note for note, holds in said.items() if note and holds]


def _too_few(rates: Rates) -> str:
    cluster, sizes = rates.grouping.cluster, rates.grouping.clusters_of
    small = [name for key, name in group_names(rates).items() if sizes[key] < FEWEST_CLUSTERS]
    if not small:
        return ""
    whom = f" for {some(small, 5)}" * any(small)
    note = f"No interval or test is given{whom}: they need {counted(FEWEST_CLUSTERS, cluster)}"
    note += " in a group." if any(small) else "."
    if cluster != DOCUMENT:
        note += f" To describe only these {cluster}s, give --cluster document."
    return note


def notes(rates: Rates, most_items: int | None = None) -> list[str]:
    """What was counted, and how to read it."""
    tally, grouping, names = rates.tally, rates.grouping, group_names(rates)
    found = [f"Rates are per {PER:,} {grouping.unit}.", tally.filters.note, unit_note(rates)]
    for group in map(rates.group, rates.keys if len(names) <= _MOST_DESCRIBED else ()):
        sizes = [counted(group.clusters, grouping.cluster)] * (grouping.cluster != DOCUMENT)
        sizes += [counted(len(group.lengths), DOCUMENT), f"{group.length:,} {group.unit}."]
        found.append(f"{names[group.key]}: " * bool(group.key) + ", ".join(sizes))
    if rates.reference:
        found.append(f"A difference is a group's figure less that of {names[rates.reference.key]}.")
    if rates.reference in rates.large_groups:
        tests = " and ".join(f"{len(rates.p_adjusted[m.name]):,} {m.name}s" for m in rates.measures)
        found += [
            f"* marks a finding: p is under {SIGNIFICANT} once adjusted for the tests of {tests}.",
            f"An item with fewer than {FEWEST_CASES} cases in the two groups is not tested.",
        ]
    if len(tally.question.of) > 1 and rates.large_groups:
        needed = counted(FEWEST_CLUSTERS, grouping.cluster)
        found.append(f"A share has an interval where its whole occurs in {needed} of the group.")
    if number := tally.altlexes_left_out:
        found.append(f"Connectives are Explicit ones; --type AltLex counts the {number:,} AltLex.")
    if tally.with_two_senses:
        found.append(f"Counted under each of two senses: {tally.with_two_senses:,}.")
    if most_items is not None and most_items < (items := len(rates.items) - 1):
        found.append(f"These are the {most_items} commonest of {items:,}; see --top.")
    return list(filter(None, found))
