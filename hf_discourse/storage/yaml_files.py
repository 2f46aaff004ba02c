"""YAML, with each of its faults as one line."""

from pathlib import Path
from typing import Any

import yaml

from hf_discourse.errors import error_at
from hf_discourse.storage.files import read_text


class _Loader(yaml.SafeLoader):
    def construct_object(self, node: Any, deep: bool = False) -> Any:
        """PyYAML gives no place for a value that only looks like a date or a number."""
        try:
            return super().construct_object(node, deep)
        except (ValueError, LookupError, AttributeError) as error:
            problem = f"{error}; put quotes around the value if it is text"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from None


def parse_yaml(text: str, source: Path | str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", "holds a control character")
        raise error_at(source, mark.line + 1 if mark else 1, f"not valid YAML: {problem}") from None
    except RecursionError:
        raise error_at(source, 1, "YAML is nested too deeply") from None


def load_yaml(path: Path) -> Any:
    return parse_yaml(read_text(path), path)
