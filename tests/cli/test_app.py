from support import python


def test_help_does_not_import_torch():
    code = (
        "import sys; from hf_discourse.cli.app import app\n"
        "for words in (['--help'], ['parse', '--help'], ['data', 'push', '--help']):\n"
        "    app(words, standalone_mode=False)\n"
        "assert not {'torch', 'transformers', 'datasets'} & set(sys.modules)"
    )
    assert "--encoding" in python(code).out
