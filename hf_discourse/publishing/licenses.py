"""Which corpora may be made public, and the licence that a work made from them gets."""

from collections.abc import Iterable

from hf_discourse.corpora.catalogue import RESTRICTED, TED_LICENSE

# What each open licence demands: attribution, no commercial use, or sharing alike.
OPEN_LICENSES = {
    "cc0-1.0": "",
    "mit": "",
    "apache-2.0": "",
    "cc-by-3.0": "by",
    "cc-by-4.0": "by",
    "cc-by-sa-3.0": "by-sa",
    "cc-by-sa-4.0": "by-sa",
    "cc-by-nc-3.0": "by-nc",
    "cc-by-nc-4.0": "by-nc",
    "cc-by-nc-sa-3.0": "by-nc-sa",
    "cc-by-nc-sa-4.0": "by-nc-sa",
}


def why_not_public(license: str | None) -> str | None:
    if license == RESTRICTED:
        return "its text is licensed (PDTB, TDB and CDTB may not be redistributed)"
    if license is None:
        return "its licence was not declared (declare it with --license)"
    if license not in (*OPEN_LICENSES, TED_LICENSE):
        return f"{license} is not among the open licences {', '.join(OPEN_LICENSES)}"
    return None


def strictest(licenses: Iterable[str | None], *, holds_the_text: bool = True) -> str:
    """A licence no looser than any of these, or `other` when no standard one will do."""
    given = set(licenses)
    if holds_the_text and given == {TED_LICENSE}:
        return TED_LICENSE
    if not holds_the_text:  # weights are no copy of the text, but stay non-commercial
        given = {"cc-by-nc-4.0" if license == TED_LICENSE else license for license in given}
    if not given.issubset(OPEN_LICENSES):
        return "other"
    demands = {OPEN_LICENSES[str(license)] for license in given}
    terms = [t for t in ("by", "nc", "sa") if any(t in demand.split("-") for demand in demands)]
    # Share-alike forbids adding a restriction to the text. Weights just take on every demand.
    if holds_the_text and "by-sa" in demands and "nc" in terms:
        return "other"
    return f"cc-{'-'.join(terms)}-4.0" if terms else "apache-2.0"
