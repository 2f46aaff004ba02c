import json

import pytest

from bundle import bundle, copy_card
from hf_discourse import DiscourseError, Parser
from score_run import score_run

from support import BECAUSE, GOLD, own_corpus, train_tiny


def test_a_run_is_scored_and_then_bundled_as_it_is(encoder, checkpoint, tmp_path):
    run, target = train_tiny(encoder, tmp_path / "run", lora={"rank": 2}), tmp_path / "bundled"
    with pytest.raises(DiscourseError, match="packed or with LoRA"):
        bundle(checkpoint, target)
    with pytest.raises(DiscourseError, match="no test scores"):
        bundle(run, target)

    own_corpus(extra := tmp_path / "extra", GOLD[:1])
    (extra / "train.jsonl").rename(extra / "test.jsonl")
    scores = score_run(run, [str(extra)])
    assert (list(scores["test"]), list(scores["dev"])) == (["extra"], ["sample"])
    assert json.loads((run / "metrics.json").read_text())["scores"] == scores
    assert "| extra | test |" in (run / "README.md").read_text() and not target.exists()

    bundle(run, target)
    for path in (*(run / "compact").iterdir(), run / "metrics.json", run / "recipe.yaml"):
        assert (target / path.name).read_bytes() == path.read_bytes()
    ours, theirs = (Parser.from_pretrained(folder).parse(BECAUSE) for folder in (target, run))
    assert ours == theirs
    copy_card(target, tmp_path / "card.md")
    assert (tmp_path / "card.md").read_text() == (run / "README.md").read_text()
