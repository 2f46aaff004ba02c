"""The body of a TEI text: a document for each utterance or speech, and one for any other prose."""

import re
from collections.abc import Iterator
from typing import Any

from hf_discourse.core.document import Document, edit_document
from hf_discourse.errors import error_at
from hf_discourse.formats.documents.tei_header import XML_ID, Header, read_xml
from hf_discourse.formats.documents.turns import Turn, turn_documents
from hf_discourse.formats.office import local_name
from hf_discourse.formats.spacing import natural_edits
from hf_discourse.formats.tables.request import NoProseError, Request

_TURNS = ("u", "sp")
_BLOCKS = frozenset(
    """ab byline cell closer dateline div epigraph head item label lg list opener p salute signed
    trailer""".split()  # noqa: SIM905
)
# What editors and annotators add, and what the author struck out.
_UNSHOWN = frozenset(
    """back castList del desc figDesc front fs fw gap incident interpGrp kinesic linkGrp
    listPerson metamark note pause rdg rt spanGrp speaker stage surplus timeline vocal
    writing""".split()  # noqa: SIM905
)
_PREFERRED = ("corr", "reg", "expan")
# Until the source's own spaces are settled. XML can hold neither.
_PARAGRAPH, _JOIN = "\1", "\2"


def read_documents(request: Request) -> Iterator[Document]:
    root = read_xml(request)
    if (kind := local_name(root)) not in ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2"):
        raise NoProseError(
            f"{request.name}: is XML of the kind <{kind}>, and not a TEI text; "
            "--input-format text reads it as it stands"
        )
    if not (texts := [e for e in root.iter("{*}text") if local_name(e.getparent())[:3] == "TEI"]):
        raise NoProseError(f"{request.name}: has no <text>; name the folder that holds the texts")
    header = Header(root, request)
    yield from turn_documents((t for text in texts for t in _turns(text, header, request)), request)


def _turns(text: Any, header: Header, request: Request) -> Iterator[Turn]:
    for element in text.iter():
        if local_name(element) == "include" or repr(element).startswith("&"):
            problem = "has an entity or an include, which is not expanded; run xmllint --noent"
            raise error_at(request.name, element.sourceline, f"{problem} --xinclude on it first")
    facts = header.of_text(text)
    spoken = [
        turn
        for turn in text.iter(*(f"{{*}}{name}" for name in _TURNS))
        if _UNSHOWN.isdisjoint(map(local_name, turn.iterancestors()))
    ]
    if rest := _text(text, _UNSHOWN | {"head"} if spoken else _UNSHOWN):
        yield Turn(None, rest, facts, text.getparent().get(XML_ID) if spoken else None)
    for turn in spoken:
        who = turn.get("who") or turn.getparent().get("who") or ""
        shown = " ".join("".join(turn.xpath("*[local-name()='speaker']//text()")).split())
        speaker = " ".join(name.lstrip("#") for name in who.split()) or shown.rstrip(".:")
        meta = header.of_speaker(speaker, facts.get("date", "")) | facts
        if ana := turn.get("ana"):
            meta["ana"] = ana.replace("#", "")
        yield Turn(speaker, _text(turn, _UNSHOWN), meta, turn.get(XML_ID))


def _text(element: Any, unshown: frozenset[str]) -> str:
    spaced = re.sub(r"[ \t\r\n]+", " ", "".join(_parts(element, unshown)))
    paragraphs = re.sub(f" ?{_JOIN}[ {_JOIN}]*", "", spaced).split(_PARAGRAPH)
    text = "\n\n".join(filter(None, map(str.strip, paragraphs)))
    if element.find(".//{*}w") is None:
        return text
    return edit_document(Document("", text), natural_edits(text)).text


def _parts(parent: Any, unshown: frozenset[str]) -> Iterator[str]:
    children = list(parent)
    if local_name(parent) == "choice":
        named = [child for child in children if local_name(child)]
        for child in ([c for c in named if local_name(c) in _PREFERRED] or named)[:1]:
            yield from _parts(child, unshown)
        return
    yield parent.text or ""
    # Words that are packed with no spaces anywhere need some.
    words = [child for child in children if local_name(child) == "w"]
    is_packed = len(words) > 1 and not any(map(str.isspace, "".join(parent.itertext())))
    has_own_text = any(text.strip() for text in parent.xpath("text()"))
    for child in children:
        name, join = local_name(child), child.get("join")
        if name in ("lb", "pb", "cb"):
            yield _JOIN if child.get("break") == "no" else " "
        elif name in _TURNS:
            yield _PARAGRAPH
        elif name in ("pause", "vocal", "kinesic", "incident"):
            yield " "
        elif name and name not in unshown:
            # ParlaMint's paragraphs are the segments of an utterance.
            is_part = name == "seg" and local_name(parent) == "u" and not has_own_text
            is_block = name in _BLOCKS or (is_part and _ends_sentence(child))
            edge = _PARAGRAPH if is_block else " " * (is_part or name in ("s", "l"))
            yield edge + " " * (is_packed and name == "w") + _JOIN * (join in ("left", "both"))
            inner = "".join(_parts(child, unshown))
            yield inner.strip() if len(child) and name == "w" else inner
            yield _JOIN * (join in ("right", "both")) + edge
        yield child.tail or ""


def _ends_sentence(segment: Any) -> bool:
    """Elsewhere a segment is a phrase or a clause, which does not end a sentence."""
    return "".join(segment.itertext()).rstrip().endswith(tuple('.!?…:。！？”")»'))
