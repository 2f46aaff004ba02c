import pytest

from support import BIN, ROOT, python, run

pytestmark = pytest.mark.real


def test_the_demonstration_tags_because(tmp_path):
    result = run(BIN / "accelerate", "launch", ROOT / "recipes" / "multitask.py", cwd=tmp_path)
    assert result.code == 0 and "only a demonstration" in result.out, result.err
    code = (
        "from transformers import pipeline\n"
        "tag = pipeline('token-classification', model='runs/demo', aggregation_strategy='simple')\n"
        "print([span['word'] for span in tag('I took a taxi because my train was late.')])"
    )
    assert python(code, cwd=tmp_path).out == "['because']\n"
