"""The base install, from a wheel, in an environment of its own."""

import json
import os
import shutil
import sys
import zipfile

import pytest

from support import BECAUSE, ROOT, TURKISH, run, write

pytestmark = pytest.mark.real
HEAVY = ("torch", "transformers", "datasets", "peft", "accelerate", "pyarrow", "scipy", "sklearn")
FIXTURES = ROOT / "tests" / "released" / "fixtures"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("base")
    built = run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", home, ROOT)
    assert built.code == run(sys.executable, "-m", "venv", "--without-pip", home / "env").code == 0
    pip = (sys.executable, "-m", "pip", "--python", home / "env", "install", "--no-compile")
    constraints = ("--constraint", ROOT / "scripts" / "constraints.txt")
    installed = run(*pip, *constraints, *home.glob("*.whl"), env={"PYTHONPATH": ""})
    assert installed.code == 0, installed.err
    return home


@pytest.fixture
def base(home, tmp_path):
    def command(*words, program="hf-discourse", **env):
        tools = home / "env" / ("Scripts" if os.name == "nt" else "bin")
        return run(tools / program, *words, env={"PYTHONPATH": "", **env}, cwd=tmp_path)

    return command


def test_it_is_light(home, base):
    wheel = next(home.glob("*.whl"))
    assert wheel.stat().st_size < 100_000_000
    assert "hf_discourse/card_templates/model.md.jinja" in zipfile.ZipFile(wheel).namelist()
    files = (path for path in (home / "env" / "lib").rglob("*") if path.is_file())
    assert sum(path.stat().st_size for path in files) < 500_000_000
    code = f"import importlib.util as u; print([m for m in {HEAVY} if u.find_spec(m)])"
    assert base("-c", code, program="python").out == "[]\n"


@pytest.mark.parametrize("can_write", [True, False])
def test_the_small_model_needs_no_network_and_no_cache(base, tmp_path, can_write):
    # Nothing can be made under a file, even by root.
    home = tmp_path / "home" if can_write else write(tmp_path / "home", [""])
    empty = {"HOME": str(home), "HF_HOME": str(home / "hf"), "HF_HUB_CACHE": str(home / "hub")}
    empty |= {"HF_HUB_OFFLINE": "1", "HF_DISCOURSE_CACHE": ""}
    words = ("parse", "--text", TURKISH)
    first, second = base(*words, **empty), base(*words, **empty)
    assert [r["connective"] for r in first.records[0]["relations"]] == [[[15, 19]], [[38, 41]]]
    assert second.out == first.out and ("Converting" in second.err) != can_write


def test_a_converted_model_needs_its_downloaded_encoder_no_longer(base, tmp_path):
    words = ("parse", "--text", TURKISH, "--model", "bundled")
    first = base(*words)
    second = base(*words, HF_HUB_CACHE=str(tmp_path / "hub"), HF_HUB_OFFLINE="1")
    assert first.records[0]["relations"] and second.out == first.out


def test_a_study_needs_nothing_more(base, checkpoint, tmp_path):
    write(tmp_path / "texts.csv", ["level,text", f"a,{BECAUSE}", f"b,{BECAUSE}"])
    write(tmp_path / "pairs.csv", ["arg1,arg2", "It was late.,We left."])
    for words in (
        ("parse", "texts.csv", "--model", checkpoint, "-o", "parsed.jsonl"),
        ("label", "pairs.csv", "--model", checkpoint, "-o", "labelled.xlsx"),
        ("count", "parsed.jsonl", "--by", "level", "-o", "chart.svg"),
        ("search", "parsed.jsonl", "--connective", "because", "-o", "hits.html"),
        ("view", "parsed.jsonl", "-o", "page.html"),
        ("compare", "parsed.jsonl", "parsed.jsonl"),
    ):
        assert (result := base(*words)).code == 0, result.err
    words = ("evaluate", "--corpus", "sample", "--split", "train", "--model", checkpoint, "--json")
    report = json.loads(base(*words).out)
    assert report["backend"] == "onnx" and report["connectives"]["f1"] > 0.7


def test_what_needs_the_extra_says_how_to_add_it(base, home, checkpoint, tmp_path):
    older = shutil.copytree(FIXTURES / "55dd95c" / "format-3", tmp_path / "older")
    parse, wanted = ("parse", "--text", BECAUSE, "--model"), next(home.glob("*.whl")).as_uri()
    for words in (
        ("export", "model"),
        ("data", "stats", FIXTURES / "dataset"),
        (*parse, checkpoint, "--backend", "torch"),
        (*parse, checkpoint, "-o", "rows.parquet"),
        (*parse, older),
    ):
        result = base(*words, HF_DISCOURSE_CACHE=str(tmp_path / "cache"))
        result.refused("needs the extra `train`", f'install "hf-discourse[train] @ {wanted}"')
