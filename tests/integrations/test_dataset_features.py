from datasets import Dataset

from hf_discourse import Document, Relation, with_relations


def test_a_first_batch_with_no_relations_does_not_fix_the_type():
    bare = Relation("EntRel", (), ((0, 1),), ((2, 3),))
    full = Relation("Explicit", ((1, 2),), ((0, 1),), ((2, 3),), ("Temporal",), 0.5, level3="x")
    found = [Document("", "abc", own).to_dict()["relations"] for own in ((), (bare,), (full, bare))]
    dataset = Dataset.from_dict({"n": [0, 1, 2]})
    dataset = dataset.map(
        lambda batch: {"relations": [found[n] for n in batch["n"]]},
        batched=True,
        batch_size=1,
        features=with_relations(dataset.features),
    )
    assert list(dataset["relations"]) == found
