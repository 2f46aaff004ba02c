"""The bundled model and the demonstration, on real encoders."""

import json
import os
import shlex
import sys
import sysconfig
import unicodedata
import zipfile

import pytest
import regex

from hf_discourse import Parser, load_corpus
from hf_discourse.evaluation.figures import headline
from hf_discourse.modeling.layout import BUNDLED
from hf_discourse.parsing.scoring import score_parser
from hf_discourse.training.recipe import read_recipe

from support import BIN, ROOT, analysis, python, run

pytestmark = pytest.mark.real
README = (ROOT / "README.md").read_text(encoding="utf-8")
TURKISH = "Yağmur yağdığı için maç iptal edildi. Ama taraftarlar gitmedi."


@pytest.fixture(scope="module")
def bundled():
    return Parser.from_pretrained()


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    assert run(BIN / "hf-discourse", "export", "model", cwd=folder).code == 0
    return folder / "model"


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


def test_the_committed_card_is_not_stale(exported):
    committed = (ROOT / "model_cards" / "bundled.md").read_text(encoding="utf-8")
    assert (exported / "README.md").read_text(encoding="utf-8") == committed, (
        "run scripts/bundle.py"
    )
    assert "license: cc-by-nc-sa-4.0" in committed


def test_the_bundle_is_small_and_comes_from_its_recipe():
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 16_000_000
    assert read_recipe(BUNDLED / "recipe.yaml") == read_recipe(ROOT / "recipes" / "bundled.yaml")


def test_the_published_figures_are_the_result_files():
    scores = json.loads((BUNDLED / "metrics.json").read_text(encoding="utf-8"))["scores"]["test"]
    results = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")
    for name, report in scores.items():
        row = " | ".join(f"{100 * value:.1f}" for value in headline(report).values())
        assert row in results and (
            row in README or name not in ("gdtb", "chinese-ted", "ted-mdb-tr")
        )


@pytest.mark.parametrize(
    ("text", "connective"),
    [
        ("If the price falls, then we will buy more shares.", "If … then"),
        ("因为天气不好，所以我们没有出门。", "因为 … 所以"),
        ("Hem müzik dinliyor hem ders çalışıyor.", "Hem … hem"),
    ],
)
def test_a_paired_connective_is_one_relation(bundled, text, connective):
    assert [r.connective_text for r in bundled.parse(text).relations] == [connective]


def test_turkish_as_it_is_really_saved(bundled):
    text = f"İşler ılık geçti. {TURKISH}"
    saved = "\ufeff" + unicodedata.normalize("NFD", text).replace(" maç ", "\r\nmaç\xa0") + " 🎉"
    assert analysis(bundled.parse(saved)) == analysis(bundled.parse(text)) != []


@pytest.mark.parametrize("backend", ["torch", "onnx"])
def test_chinese_dev_scores_hold_on_the_fast_back_ends(corpora, backend):
    bundled = Parser.from_pretrained(backend=backend)
    recorded = json.loads((BUNDLED / "metrics.json").read_text(encoding="utf-8"))["scores"]["dev"]
    measured = headline(score_parser(bundled, load_corpus("chinese-ted", corpora)["dev"]))
    assert measured == pytest.approx(headline(recorded["chinese-ted"]), abs=0.03)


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


def test_the_demonstration_tags_because(tmp_path):
    result = run(BIN / "accelerate", "launch", ROOT / "recipes" / "multitask.py", cwd=tmp_path)
    assert result.code == 0 and "only a demonstration" in result.out, result.err
    code = (
        "from transformers import pipeline\n"
        "tag = pipeline('token-classification', model='runs/demo', aggregation_strategy='simple')\n"
        "print([span['word'] for span in tag('I took a taxi because my train was late.')])"
    )
    assert python(code, cwd=tmp_path).out == "['because']\n"
