import json
import shlex
import sys

import regex
import typer

from hf_discourse.cli.app import app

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


def test_each_commands_help_has_an_example_with_its_own_options():
    commands = dict(typer.main.get_command(app).commands)
    commands |= {f"data {name}": each for name, each in commands.pop("data").commands.items()}
    for name, command in commands.items():
        examples = regex.findall(rf"(?m)^ +hf-discourse {name} (.*)", command.help)
        used = {word for line in examples for word in shlex.split(line) if word.startswith("-")}
        assert examples and used <= {flag for each in command.params for flag in each.opts}, name
