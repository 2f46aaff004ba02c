import json
import shlex

import pytest
import regex

from hf_discourse.evaluation.figures import headline
from hf_discourse.storage.model_files import BUNDLED

from support import BIN, ROOT, TURKISH, python, run

pytestmark = pytest.mark.real
README = (ROOT / "README.md").read_text(encoding="utf-8")


def words_of(output):
    """Scores vary a little with the processor."""
    return regex.sub(r"[01]\.\d+|─+", "", output).split()


def test_the_readmes_first_command_prints_what_it_shows(cli):
    command, shown = regex.search(
        r"(?s)```sh\nscripts/run hf-discourse (.*?)\n```\s*```text\n(.*?)```", README
    ).groups()
    assert TURKISH in command
    assert words_of(cli(*shlex.split(command), "--format", "table").out) == words_of(shown)


def test_the_readmes_programs_print_what_it_shows(exported):
    examples = regex.findall(r"(?s)```python\n(.*?)```\s*```text\n(.*?)```", README)
    assert len(examples) == README.count("```python") == 2
    for code, shown in examples:
        assert words_of(python(code, cwd=exported.parent).out) == words_of(shown)


def test_the_published_figures_are_the_result_files():
    scores = json.loads((BUNDLED / "metrics.json").read_text(encoding="utf-8"))["scores"]["test"]
    results = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")
    for name, report in scores.items():
        row = " | ".join(f"{100 * value:.1f}" for value in headline(report).values())
        assert row in results and (
            row in README or name not in ("gdtb", "chinese-ted", "ted-mdb-tr")
        )


def test_the_demonstration_tags_because(tmp_path):
    result = run(BIN / "accelerate", "launch", ROOT / "recipes" / "multitask.py", cwd=tmp_path)
    assert result.code == 0 and "only a demonstration" in result.out, result.err
    code = (
        "from transformers import pipeline\n"
        "tag = pipeline('token-classification', model='runs/demo', aggregation_strategy='simple')\n"
        "print([span['word'] for span in tag('I took a taxi because my train was late.')])"
    )
    assert python(code, cwd=tmp_path).out == "['because']\n"
