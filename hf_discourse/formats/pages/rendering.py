"""Filling a template, with its scripts and styles inlined so that the page stands alone."""

import os.path
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import regex
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

_FOLDER = Path(__file__).parent
_MODULE_SYNTAX = re.compile(r"^import [^;]*;\n|^export ", re.MULTILINE)
_ABSOLUTE = re.compile(r"/|[A-Za-z]:[\\/]|\\\\")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]+")
_LEFT_TO_RIGHT = regex.compile(r"\p{Bidi_Class=L}+")
_ADDRESS = regex.compile(r"https?://\S+")


def environment(*folders: Path) -> Environment:
    """A template is looked for in `folders`, and then among the shared ones."""
    made = Environment(
        loader=FileSystemLoader([*folders, _FOLDER]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    made.filters["direction"] = direction
    made.globals["inline"] = joined
    return made


def render_page(template: Path, **values: Any) -> str:
    page = environment(template.parent).get_template(template.name).render(**values)
    return page.encode(errors="backslashreplace").decode()


def short_names(ids: Iterable[str]) -> dict[str, str]:
    """An id that is a full path loses the folders that it shares with the others."""
    names = {id: id for id in ids}
    paths = [id for id in names if _ABSOLUTE.match(id)]
    shared = os.path.commonprefix(paths)  # noqa: RUF071, as they may be another system's paths
    return names | {id: id[max(shared.rfind("/"), shared.rfind("\\")) + 1 :] for id in paths}


def direction(text: str) -> str:
    """That of most letters, where a browser would go by the first."""
    if text.isascii() or not (leftward := sum(map(len, _RIGHT_TO_LEFT.findall(text)))):
        return "ltr"
    rightward = sum(map(len, _LEFT_TO_RIGHT.findall(_ADDRESS.sub("", text))))
    return "rtl" if leftward > rightward else "ltr"


def joined(*names: str | Path) -> Markup:
    """Modules are joined into one scope, so each follows those that it imports."""
    texts = ((_FOLDER / name).read_text(encoding="utf-8") for name in names)
    return Markup("\n".join(_MODULE_SYNTAX.sub("", text) for text in texts))
