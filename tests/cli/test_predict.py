import pytest

from support import rels_file, token_file

TOKENS = "The match was called off because{} the pitch was flooded ."


@pytest.mark.parametrize("old", [False, True])
def test_predict_changes_only_the_tags(cli, checkpoint, tmp_path, old):
    def saved(tokens, hidden):
        text = token_file({"d": tokens, "hidden": hidden}, old)
        return ("\ufeff" + text.replace("\n", "\r\n").rstrip()).encode()

    (tmp_path / "a.tok").write_bytes(saved(TOKENS.format("").replace("off", "off/B"), "__/B __"))
    result = cli("predict", tmp_path / "a.tok", "-o", tmp_path / "b.tok", "--model", checkpoint)
    assert (tmp_path / "b.tok").read_bytes() == saved(TOKENS.format("/B"), "__ __")
    assert "1 masked" in result.err


@pytest.mark.parametrize(
    ("old", "given", "expected"),
    [
        (False, "concession", "causal"),
        (False, "_", "causal"),
        (False, "temporal.synchronous", "contingency.cause"),
        (True, "Temporal.Synchronous", "Contingency.Cause"),
        (True, "Conjunction", "Causation"),
    ],
)
def test_predict_labels_from_the_files_own_inventory(
    cli, checkpoint, tmp_path, old, given, expected
):
    def saved(label):
        return rels_file([("d", "1-5", "7-10", "1<2", "explicit", "hypophora", label)], old)

    (tmp_path / "a.tok").write_text(token_file({"d": TOKENS.format("")}))
    (tmp_path / "a.rels").write_text(saved(given))
    cli("predict", tmp_path / "a.rels", "-o", tmp_path / "b.rels", "--model", checkpoint)
    assert (tmp_path / "b.rels").read_text() == saved(expected)
