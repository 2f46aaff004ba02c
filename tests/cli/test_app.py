import json
import sys

from support import python, run


def test_help_does_not_import_torch():
    code = (
        "import sys; from hf_discourse.cli.app import app\n"
        "for words in (['--help'], ['parse', '--help'], ['data', 'push', '--help']):\n"
        "    app(words, standalone_mode=False)\n"
        "assert not {'torch', 'transformers', 'datasets'} & set(sys.modules)"
    )
    assert "--encoding" in python(code).out


def test_output_in_a_file_is_utf8_whatever_the_locale(tmp_path):
    record = {"id": "a", "text": "a", "relations": [], "meta": {"who": "Yağmur"}}
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    words = "-m", "hf_discourse", "count", tmp_path / "a.jsonl", "--by", "who"
    assert "Yağmur" in run(sys.executable, *words, env={"PYTHONIOENCODING": "cp1252"}).out
