"""Rendering a card: metadata, then a template of `model_cards/templates`."""

from pathlib import Path
from typing import Any

import regex
import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

_PACKAGE = Path(__file__).parent.parent
# In a wheel, and in a checkout.
_TEMPLATES = [_PACKAGE / "card_templates", _PACKAGE.parent / "model_cards" / "templates"]


def render_card(template: str, metadata: dict[str, Any], **values: Any) -> str:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"plain": plain, "fenced": fenced, "percent": percent}
    given = {key: value for key, value in metadata.items() if value}
    head = yaml.safe_dump(given, sort_keys=False, allow_unicode=True)
    return (
        f"---\n{head}---\n\n{environment.get_template(template).render(metadata=given, **values)}"
    )


def plain(text: object) -> str:
    """Text that Markdown shows as it is, also inside a table."""
    return regex.sub(r"([\\`*_\[\]<>|&#~$])", r"\\\1", " ".join(str(text).split()))


def fenced(code: str, language: str = "") -> str:
    """A code block that its content cannot close."""
    fence = "`" * max([3, *(len(run) + 1 for run in regex.findall("`+", code))])
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"


def percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.1f}"
