import os
import sys
import sysconfig
import zipfile

import pytest

from support import BECAUSE, ROOT, TURKISH, run

pytestmark = pytest.mark.real
IN_OTHER_LIBRARIES = """
import sys, spacy
nlp = spacy.blank("en")
nlp.add_pipe("hf_discourse", config={"model": sys.argv[1]})
doc = nlp(sys.argv[2])
print(doc.spans["connectives"][0], "site" in sys.modules["hf_discourse"].__file__)
from transformers import pipeline
print(pipeline("discourse-parsing", model=sys.argv[1])(sys.argv[2])[0]["connective_text"])
"""


def test_a_wheel_parses_outside_the_checkout(tmp_path, checkpoint):
    assert (
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT).code
        == 0
    )
    wheel = next(tmp_path.glob("*.whl"))
    assert wheel.stat().st_size < 70_000_000
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    assert (tmp_path / "site" / "hf_discourse" / "bundled_small" / "lora.safetensors").is_file()
    assert (tmp_path / "site" / "hf_discourse" / "card_templates" / "model.md.jinja").is_file()
    # Without `site`, the checkout's editable install is not on the path.
    env = {"PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])}
    result = run(
        sys.executable,
        "-S",
        "-m",
        "hf_discourse",
        "parse",
        "--text",
        TURKISH,
        env=env,
        cwd=tmp_path,
    )
    assert [r["connective"] for r in result.records[0]["relations"]] == [[[15, 19]], [[38, 41]]]
    program = (sys.executable, "-S", "-c", IN_OTHER_LIBRARIES, checkpoint, BECAUSE)
    result = run(*program, env=env, cwd=tmp_path)
    assert result.out.split() == ["because", "True", "because"], result.err
