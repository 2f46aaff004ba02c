import shlex

import pytest
import regex

import hf_discourse.integrations.spacy_component  # noqa: F401
from hf_discourse.storage import model_files

from conll_files import conll_folder
from support import ROOT, pipe_row, write, write_pair


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("python.md", ["Explicit Contingency.Cause", "because Contingency.Cause (25, 32)"]),
        ("commands.md#given-arguments", ["implicit_11way"]),
    ],
)
def test_a_pages_examples_run(page, printed, checkpoint, cli, capsys, monkeypatch, tmp_path):
    monkeypatch.setitem(model_files.BUNDLED_MODELS, model_files.DEFAULT_MODEL, checkpoint)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model").symlink_to(checkpoint)
    write(tmp_path / "pairs.csv", ["arg1,arg2", "It was late.,We left."])
    conll_folder(tmp_path / "conll16st-en-dev")
    row = pipe_row("Implicit", "", "0..11", "13..20", "Temporal.Synchrony")
    write_pair(tmp_path / "PDTB2", "It was late. We left.", row, "21/wsj_2101")
    name, _, first = page.partition("#")
    text, names, output = (ROOT / "docs" / name).read_text(encoding="utf-8"), {}, ""
    text = text[text.index(f"# {first.replace('-', ' ').capitalize()}") :]
    for language, code in regex.findall(r"(?s)```(python|sh)\n(.*?)```", text):
        if language == "python":
            exec(code, names)
            output += capsys.readouterr().out
            continue
        for line in code.splitlines():
            result = cli(*shlex.split(line)[1:])
            assert result.code == 0, (line, result.err)
            output += result.out
    assert [each for each in printed if each not in output] == []
