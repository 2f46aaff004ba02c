import json
import unicodedata

import pytest

from hf_discourse import Parser, load_corpus
from hf_discourse.evaluation.figures import headline
from hf_discourse.storage.model_files import BUNDLED, BUNDLED_MODELS
from hf_discourse.training.recipe import read_recipe
from hf_discourse.training.run_folder import lasting_keys

from support import ROOT, TURKISH, analysis

pytestmark = pytest.mark.real


def test_the_committed_card_is_not_stale(exported):
    committed = (ROOT / "model_cards" / "bundled.md").read_text(encoding="utf-8")
    assert (exported / "README.md").read_text(encoding="utf-8") == committed, (
        "run scripts/bundle.py"
    )
    assert "license: cc-by-nc-sa-4.0" in committed


@pytest.mark.parametrize("name", BUNDLED_MODELS)
def test_a_bundle_is_small_and_comes_from_its_recipe(name):
    folder = BUNDLED_MODELS[name]
    most = 55_000_000 if name == "bundled-small" else 16_000_000
    assert sum(path.stat().st_size for path in folder.iterdir()) <= most
    ran, committed = map(read_recipe, (folder / "recipe.yaml", ROOT / "recipes" / f"{name}.yaml"))
    assert lasting_keys(ran.to_dict()) == lasting_keys(committed.to_dict())


def test_the_small_model_parses_by_name(cli):
    result = cli("parse", "--text", TURKISH, "--model", "bundled-small")
    assert [r["connective"] for r in result.records[0]["relations"]] == [[[15, 19]], [[38, 41]]]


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
    bundled = Parser.from_pretrained("bundled", backend=backend)
    recorded = json.loads((BUNDLED / "metrics.json").read_text(encoding="utf-8"))["scores"]["dev"]
    measured = headline(bundled.engine.score(load_corpus("chinese-ted", corpora)["dev"]))
    assert measured == pytest.approx(headline(recorded["chinese-ted"]), abs=0.03)


def test_an_export_reads_512_pieces_and_states_teds_terms(exported):
    assert json.loads((exported / "tokenizer_config.json").read_text())["model_max_length"] == 512
    card = (exported / "README.md").read_text(encoding="utf-8")
    assert all("cc-by-nc-nd-4.0" in row for row in card.splitlines() if row.startswith("| TED"))
    assert "annotations are CC BY 4.0" in card


def test_the_small_models_terms_name_ms_marco():
    for name in ("model_cards/bundled-small.md", "LICENSE-WEIGHTS"):
        assert "MS MARCO" in (ROOT / name).read_text(encoding="utf-8")


def test_the_open_model_saw_only_what_a_company_may_use():
    folder = BUNDLED_MODELS["bundled-open"]
    corpora = json.loads((folder / "metrics.json").read_text(encoding="utf-8"))["corpora"]
    assert {origin["license"] for origin in corpora.values()} == {"cc-by-sa-4.0"}
    recipe = read_recipe(folder / "recipe.yaml")
    assert recipe.teacher is None and recipe.init_from is None
    card = (ROOT / "model_cards" / "bundled-open.md").read_text(encoding="utf-8")
    assert "license: cc-by-sa-4.0" in card
