"""What the reader of a count must be told."""

from collections.abc import Iterator

from hf_discourse.exploring.filters import some
from hf_discourse.exploring.inference import FEWEST_CLUSTERS
from hf_discourse.exploring.measures import PER
from hf_discourse.exploring.output import counted
from hf_discourse.exploring.provenance import provenance
from hf_discourse.exploring.rates import FEWEST_CASES, SIGNIFICANT, Rates
from hf_discourse.exploring.sources import DOCUMENT
from hf_discourse.formats.pages.rendering import short_names

_MOST_DESCRIBED = 20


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
        provenance(tally.statuses): not tally.sample,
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
    found = [note for note, holds in said.items() if note and holds]
    return [*tally.source_notes, *found, *_sample_cautions(rates)]


def _sample_cautions(rates: Rates) -> Iterator[str]:
    if not ((sample := rates.tally.sample) and (correction := rates.correction)):
        return
    if sample.out_of_order:
        yield (
            f"Not used, since an earlier one of their group is unchecked: "
            f"{counted(sample.out_of_order, 'checked passage')}."
        )
    if sample.in_context:
        yield f"Not counted, being in the context: {counted(sample.in_context, 'relation')}."
    names = group_names(rates)
    if few := [names[g.key] for g in rates.large_groups if not correction.has_intervals(g)]:
        yield (
            f"No corrected interval or test is given{f' for {some(few, 5)}' * any(few)}: they need "
            f"checked passages of {counted(FEWEST_CLUSTERS, rates.grouping.cluster)}."
        )


def sample_note(rates: Rates) -> str:
    if not (sample := rates.tally.sample):
        return ""
    checked = rates.tally.checked
    length = f"{sum(each.length for each in checked):,} {rates.grouping.unit}"
    left = f"; {sample.unchecked:,} more are unchecked" * bool(sample.unchecked)
    return f"Corrected by {counted(len(checked), 'checked random passage')} of {length}{left}."


def width_note(rates: Rates) -> str:
    if not rates.correction:
        return ""
    if not rates.width:
        return "--width W says how much more to check for intervals that are W wide."
    return (
        f"To check: about how many more {rates.grouping.unit} of that group would narrow the "
        f"interval to {rates.width:g}; – where all of them would not. See `sample --extend`."
    )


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
    found += [f"Model: {tally.model}." * bool(tally.model), sample_note(rates), width_note(rates)]
    if rates.reference:
        found.append(f"A difference is a group's figure less that of {names[rates.reference.key]}.")
    if rates.reference and rates.large_groups:
        if tests := rates.tests:
            found.append(
                f"* marks a finding: p is under {SIGNIFICANT} once adjusted for testing {tests}."
            )
        found.append(f"An item with under {FEWEST_CASES} cases in the two groups is not tested.")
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


def how_to_read(rates: Rates) -> list[str]:
    has_tests, cluster = rates.reference and rates.large_groups, rates.grouping.cluster
    said = {
        "(all) is the total. A rate allows for the length of the texts; a count does not.": True,
        "Corrected is the estimate of what a person would have found in all the text. The columns "
        "after it are of that estimate, and those before it of the parse.": rates.correction,
        f"The 95% interval is where the figure probably lies for other {cluster}s like "
        "these.": rates.large_groups,
        "A difference whose interval includes 0 may be chance. Of many rows, some have a small p "
        "by chance, so go by the adjusted p.": has_tests,
        "A log ratio of +1 is twice as often, and -1 half as often.": rates.reference,
    }
    return [line for line, holds in said.items() if holds]
