import json

import pytest

from hf_discourse import DiscourseError, load_corpus
from hf_discourse.augmentation import alignment

from support import LINES, analysis, train_tiny, write


@pytest.fixture
def augment(cli, checkpoint, encoder, tmp_path):
    """A text is its own translation, so every link and tag is known."""

    def call(*words, source=LINES, target=LINES, end="\n", output="out"):
        files = write(tmp_path / "a.txt", source), write(tmp_path / "b.txt", target, end)
        models = ("--source-model", checkpoint, "--target-model", checkpoint, "--aligner", encoder)
        folder = tmp_path / output
        return cli("augment", *files, "-o", folder, "--candidates", "sample", *models, *words)

    return call


def description(folder):
    return json.loads((folder / "corpus.json").read_text(encoding="utf-8"))


def test_a_recipe_trains_on_the_corpus_and_its_card_says_what_it_is(
    augment, parser, encoder, tmp_path
):
    result = augment("--license", "CC-BY-4.0", "--credit", "A news agency")
    assert result.code == 0 and "connective, on both sides" in result.err
    documents = load_corpus(tmp_path / "out")["train"]
    same = [analysis(d) == analysis(parser.parse(d.text)) != [] for d in documents]
    assert len(documents) == len(LINES) and sum(same) > 0.8 * len(LINES)
    model = train_tiny(encoder, tmp_path / "run", corpora=[str(tmp_path / "out")])
    card = (model / "README.md").read_text(encoding="utf-8")
    assert "Model-labelled" in card and "A news agency" in card and "license: cc-by-4.0" in card
    assert not list(tmp_path.glob(".*"))


def test_counts_account_for_every_line(augment, tmp_path):
    target = [LINES[0], "", "word " * 300, *LINES[3:]]
    result = augment("--method", "agreement", target=target)
    assert "empty line: line 2" in result.err and "over-long sentence: line 3" in result.err
    made = description(tmp_path / "out")
    assert sum(made["counts"]["agreement"].values()) == len(LINES) - 2
    (document, *_) = corpus = load_corpus(tmp_path / "out")["train"]
    assert document.layers == {"connectives"}
    assert sum(len(d.text.split("\n\n")) for d in corpus) == made["kept"]["sentences"] > 0


def test_documents_break_at_their_ids_and_at_skipped_lines(augment, tmp_path):
    ids = write(tmp_path / "ids.txt", "aabbb")
    augment("--document-ids", ids, source=LINES[:5], target=[*LINES[:3], "", LINES[4]])
    assert [d.id for d in load_corpus(tmp_path / "out")["train"]] == ["a:1", "b:3", "b:5"]


def test_a_file_as_it_is_really_saved(augment, tmp_path):
    augment()
    augment(target=["\ufeff" + LINES[0], *LINES[1:], "", ""], end=" \r\n", output="again")
    first, second = ((tmp_path / name / "train.jsonl").read_bytes() for name in ("out", "again"))
    assert first == second


def test_given_alignments(augment, tmp_path):
    rows = [" ".join(f"{i}-{i}" for i in range(len(line.split()))) for line in LINES]
    links = write(tmp_path / "links.txt", [*rows[:-1], ""])
    assert augment("--method", "agreement", "--alignments", links, "--aligner", "none").code == 0
    assert (
        description(tmp_path / "out")["counts"]["agreement"]["dropped: three links or fewer"] == 1
    )
    for bad, reason in (("0-0 1-999", "counted from 0"), ("0:0", "expected i-j")):
        write(links, [rows[0], bad, *rows[2:]])
        augment("--alignments", links, output="new").refused("links.txt:2", reason)


def test_refusals_write_nothing(augment, tmp_path):
    augment(target=LINES[:-1]).refused(f"has {len(LINES) - 1} lines", f"has {len(LINES)}")
    augment(target=[*LINES, "More."]).refused("same sentence")
    augment(source=[], target=[]).refused("is empty")
    augment("--encoding", "ascii", target=[LINES[0], "ç", *LINES[2:]]).refused("--encoding")
    augment("--method", "projection", "--work-dir", tmp_path / "w").refused("no sentence was kept")
    assert {path.name for path in tmp_path.iterdir()} == {"a.txt", "b.txt", "w"}


def test_an_interrupted_job_resumes(augment, tmp_path, monkeypatch):
    ids = ("--document-ids", write(tmp_path / "ids.txt", map(str, range(len(LINES)))))
    augment(*ids, output="whole")
    align, calls = alignment.Aligner.__call__, []

    def failing_once(*arguments):
        calls.append(1)
        if len(calls) == 4:
            raise DiscourseError("interrupted")
        return align(*arguments)

    monkeypatch.setattr(alignment.Aligner, "__call__", failing_once)
    augment(*ids).refused("interrupted")
    assert not (tmp_path / "out").exists()
    assert augment(*ids).code == 0 and len(calls) == len(LINES) + 1
    first, second = ((tmp_path / name / "train.jsonl").read_bytes() for name in ("out", "whole"))
    assert first == second
