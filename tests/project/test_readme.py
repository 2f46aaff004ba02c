import shlex

import pytest
import regex

from support import ROOT, TURKISH, python

pytestmark = pytest.mark.real
README = (ROOT / "README.md").read_text(encoding="utf-8")


def words_of(output):
    """Scores vary a little with the processor."""
    return regex.sub(r"[01]\.\d+|─+", "", output).split()


def test_the_readmes_first_command_prints_what_it_shows(cli):
    command, shown = regex.search(
        r"(?s)```sh\nscripts/run hf-discourse ([^\n]*)\n.*?```\s*```text\n(.*?)```", README
    ).groups()
    assert TURKISH in command
    assert words_of(cli(*shlex.split(command), "--format", "table").out) == words_of(shown)


def test_the_readmes_programs_print_what_it_shows(exported):
    examples = regex.findall(r"(?s)```python\n(.*?)```\s*```text\n(.*?)```", README)
    assert len(examples) == README.count("```python") == 2
    for code, shown in examples:
        assert words_of(python(code, cwd=exported.parent).out) == words_of(shown)
