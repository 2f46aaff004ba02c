"""The XML parts of a Word or Excel file, in the usual or the Strict form of Open XML."""

import posixpath
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from lxml import etree

# No entity is expanded, and nothing is fetched.
SAFE_XML: dict[str, Any] = {"resolve_entities": False, "no_network": True, "load_dtd": False}


def local_name(element: Any) -> str:
    """The two forms differ only in their namespaces. A comment has no name."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Any, name: str, default: str = "") -> str:
    found = () if element is None else element.items()
    return next((value for key, value in found if key.rpartition("}")[2] == name), default)


def read_part(archive: ZipFile, part: str) -> Any:
    with archive.open(part) as stream:
        return etree.parse(stream, etree.XMLParser(**SAFE_XML)).getroot()


def related_part(archive: ZipFile, part: str, kind_or_id: str) -> str | None:
    """The name of a part that `part` points to. The package itself is the part with no name."""
    folder, name = posixpath.split(part)
    if (index := posixpath.join(folder, "_rels", f"{name}.rels")) not in archive.namelist():
        return None
    for link in read_part(archive, index).iter("{*}Relationship"):
        if kind_or_id in (link.get("Id"), posixpath.basename(link.get("Type", ""))):
            target = posixpath.normpath(posixpath.join("/", folder, link.get("Target")))[1:]
            return next((n for n in archive.namelist() if n.lower() == target.lower()), None)
    return None


def stream_elements(archive: ZipFile, part: str, name: str) -> Iterator[Any]:
    """Each is dropped once the next is asked for."""
    with archive.open(part) as stream:
        for _, element in etree.iterparse(stream, tag=f"{{*}}{name}", **SAFE_XML):
            yield element
            element.getparent().remove(element)
