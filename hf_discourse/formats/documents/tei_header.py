"""What the header of a TEI file says of its texts and its speakers."""

import re
from functools import lru_cache
from typing import Any

from lxml import etree

from hf_discourse.errors import error_at
from hf_discourse.formats.documents.declared import read_declared, xml_encoding
from hf_discourse.formats.office import SAFE_XML
from hf_discourse.formats.tables.request import Request

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_TRAITS = """sex gender age birth occupation education nationality residence faith socecStatus
    langKnowledge""".split()  # noqa: SIM905
_PARTIES = ("politicalParty", "parliamentaryGroup")


def read_xml(request: Request) -> Any:
    parser = etree.XMLParser(encoding="utf-8", collect_ids=False, **SAFE_XML)
    try:
        return etree.fromstring(read_declared(request, xml_encoding).lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r"\s+", " ", error.msg).partition(", line ")[0].strip()
        problem = f"is not well-formed XML ({cause}); mend it, or give --input-format text"
        raise error_at(request.name, error.lineno or 1, problem) from None


class Header:
    def __init__(self, root: Any, request: Request) -> None:
        """ParlaMint lists its speakers in files of their own, which are named like the corpus."""
        corpus, is_part, _ = request.path.name.partition("_")
        folder = request.path.absolute().parent
        self._entries: dict[str, Any] = {}
        for parent in (folder.parent, folder) if is_part and corpus.startswith("ParlaMint") else ():
            for ending in ("", ".ana", "-listPerson", "-listOrg"):
                if (path := parent / f"{corpus}{ending}.xml").is_file():
                    shared = Request(path, (), request.encoding)
                    self._entries |= _entries_in_file(shared, path.stat().st_mtime_ns)
        self._entries |= _entries(root)

    def of_text(self, text: Any) -> dict[str, str]:
        header = text.getparent().find("{*}teiHeader")
        paths = {"author": ".//{*}titleStmt/{*}author", "date": ".//{*}settingDesc//{*}date"}
        found = {key: header.find(path) for key, path in paths.items() if header is not None}
        return {key: value for key, element in found.items() if (value := _value(element))}

    def of_speaker(self, id: str, date: str) -> dict[str, str]:
        if (person := self._entries.get(id)) is None:
            return {}
        names = [name for name in person.iterfind("{*}persName") if _holds_on(name, date)]
        facts = {"speaker_name": _value(names[0]) if names else "", "role": person.get("role")}
        facts |= {key: person.get(key) or _value(person.find(f"{{*}}{key}")) for key in _TRAITS}
        parties, others = list[str](), list[str]()
        for tie in person.iterfind("{*}affiliation"):
            reference = tie.get("ref", "").lstrip("#")
            group = self._entries.get(reference)
            if _holds_on(tie, date) and group is not None and group.get("role") in _PARTIES:
                short = group.find("{*}orgName[@full='abb']")
                parties.append(_value(short) or _value(group.find("{*}orgName")) or reference)
            elif _holds_on(tie, date):
                others.append(reference or _value(tie))
        for key, values in (("party", parties), ("affiliation", others)):
            facts[key] = "; ".join(dict.fromkeys(values))
        return {key: value for key, value in facts.items() if value}


@lru_cache(maxsize=4)
def _entries_in_file(request: Request, changed: int) -> dict[str, Any]:
    return _entries(read_xml(request))


def _entries(root: Any) -> dict[str, Any]:
    entries = root.iter("{*}person", "{*}personGrp", "{*}org")
    return {id: entry for entry in entries if (id := entry.get(XML_ID) or entry.get("id"))}


def _holds_on(element: Any, date: str) -> bool:
    """ISO dates compare as text, also where one is only a year."""
    start, end = element.get("from", ""), element.get("to", "")
    return not date or (start[: len(date)] <= date and date[: len(end)] <= end)


def _value(element: Any) -> str:
    if element is None:
        return ""
    stated = element.get("value") or element.get("when")
    return stated or " ".join(" ".join(element.itertext()).split())
