import os
import sys
import sysconfig
import zipfile

import pytest

from support import ROOT, TURKISH, run

pytestmark = pytest.mark.real


def test_a_wheel_parses_outside_the_checkout(tmp_path):
    assert (
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT).code
        == 0
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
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
