import json

import pytest
from huggingface_hub import ModelCard

from hf_discourse.publishing.cards import plain
from hf_discourse.publishing.licenses import strictest

from support import (
    train_tiny,
)


def test_a_card_has_valid_metadata_and_the_models_own_output(encoder, checkpoint, tmp_path):
    text = ModelCard.load(checkpoint / "README.md").text
    assert "stride" in text and "max_steps: 500" in text and "('because', 'CONN')" in text
    folder = train_tiny(encoder, tmp_path / "run", eval_strategy="epoch", save_strategy="epoch")
    data = ModelCard.load(folder / "README.md").data
    scores = json.loads((folder / "metrics.json").read_text())["scores"]["dev"]["sample"]
    assert (data.pipeline_tag, data.language) == ("token-classification", ["en", "tr", "zh"])
    results = {result.metric_name: result.metric_value for result in data.eval_results}
    assert results["Type"] == round(100 * scores["type"]["macro_f1"], 1) and len(data.widget) == 3


@pytest.mark.parametrize(
    ("licenses", "expected"),
    [
        (["apache-2.0"], "apache-2.0"),
        (["apache-2.0", "cc-by-4.0"], "cc-by-4.0"),
        (["cc-by-4.0", "cc-by-nc-sa-4.0"], "cc-by-nc-sa-4.0"),
        (["cc-by-sa-4.0", "cc-by-nc-4.0"], "other"),
        (["cc-by-4.0", "restricted"], "other"),
        (["cc-by-nc-nd-4.0"], "cc-by-nc-nd-4.0"),
        (["cc-by-nc-nd-4.0", "cc-by-4.0"], "other"),
        ([None], "other"),
    ],
)
def test_a_licence_is_no_looser_than_its_data(licenses, expected):
    assert strictest(licenses) == expected


def test_weights_take_on_every_demand_of_their_data():
    assert strictest(["cc-by-sa-4.0", "cc-by-nc-4.0"], holds_the_text=False) == "cc-by-nc-sa-4.0"


def test_names_stay_text_in_a_card():
    assert plain("<b>|[x](y)\n# z") == r"\<b\>\|\[x\](y) \# z"
