import json
import subprocess
import time

import pytest

from hf_discourse import load_corpus
from hf_discourse.storage.workspaces import sole_writer

from support import BIN, run, sample_texts, train_tiny, two_processes


@pytest.fixture
def source(tmp_path):
    passages = [passage for text in sample_texts() for passage in text.split("\n\n")] * 12
    lines = (json.dumps({"id": f"d{i}", "text": text}) + "\n" for i, text in enumerate(passages))
    (tmp_path / "in.jsonl").write_text("".join(lines))
    return tmp_path / "in.jsonl"


@pytest.fixture
def words(source, checkpoint):
    return ["parse", source, "--model", checkpoint, "-q"]


def without_scores(records):
    return [(r["id"], [{**each, "score": 0} for each in r["relations"]]) for r in records]


def read_shards(folder):
    lines = (
        line for path in sorted(folder.glob("*.jsonl")) for line in path.read_text().splitlines()
    )
    return without_scores(map(json.loads, lines))


def test_two_processes_give_what_one_gives(cli, words, source, tmp_path):
    source.write_text(source.read_text() + "not a record\n")
    result = run(*two_processes(), "-m", "hf_discourse", *words, "-o", tmp_path / "out")
    assert result.code != 0 and result.err.count("not valid JSON") == 1
    expected = without_scores(cli(*words).records)
    assert read_shards(tmp_path / "out") == expected
    assert len(load_corpus(tmp_path / "out")["train"]) == len(expected)


def test_each_rank_writes_only_its_own_shards(cli, words, tmp_path, monkeypatch):
    for name, value in {"LOCAL_RANK": "0", "RANK": "1", "WORLD_SIZE": "3"}.items():
        monkeypatch.setenv(name, value)
    cli(*words, "-o", tmp_path / "out")
    assert {int(path.stem[5:]) % 3 for path in (tmp_path / "out").glob("*.jsonl")} == {1}
    assert not (tmp_path / "out" / ".done").exists()
    cli(*words, "-o", tmp_path / "out.csv").refused("shards")


def test_after_a_kill_only_what_is_missing_is_done(cli, words, tmp_path):
    folder = tmp_path / "out"
    with subprocess.Popen([BIN / "hf-discourse", *words, "-o", f"{folder}/"]) as process:
        while process.poll() is None and not (folder / "part-000003.jsonl").exists():
            time.sleep(0.001)
        process.kill()
    before = {path: path.stat().st_mtime_ns for path in folder.glob("*.jsonl")}
    assert before and not (folder / ".done").exists()
    assert cli(*words, "-o", folder).code == 0
    assert before == {path: path.stat().st_mtime_ns for path in before}
    assert read_shards(folder) == without_scores(cli(*words).records)
    assert (folder / ".done").exists() and not list(folder.glob(".partial*"))


def test_shards_of_another_model_or_input_are_refused(cli, words, source, encoder, tmp_path):
    source.write_text('{"text": "a"}\n')
    out = ("-o", f"{tmp_path}/out/")
    assert cli(*words, *out).code == 0
    cli(*words, *out, "--model", train_tiny(encoder, tmp_path / "other")).refused("another model")
    cli(*words, *out, "--only", "connectives").refused("--only")
    source.write_text('{"text": "b"}\n')
    cli(*words, *out).refused("another input")
    cli(*words, "-o", tmp_path).refused("other than shards")
    cli("parse", "-", *out).refused("read twice")


def test_meta_is_kept_and_is_part_of_the_input(cli, words, source, tmp_path):
    source.write_text('{"text": "a", "level": "01"}\n')
    out, shard = ("-o", f"{tmp_path}/out/"), tmp_path / "out" / "part-000000.jsonl"
    cli(*words, *out)
    assert json.loads(shard.read_text())["meta"] == {"level": "01"}
    source.write_text('{"text": "a", "level": "02"}\n')
    cli(*words, *out).refused("another input's meta")
    identity = json.loads((run_file := tmp_path / "out" / ".run.json").read_text())
    del identity["input's meta"]  # as the first release wrote it
    run_file.write_text(json.dumps(identity))
    shard.unlink()
    result = cli(*words, *out)
    assert result.code == 0 and "begun without meta" in result.err
    assert "meta" not in json.loads(shard.read_text())


def test_an_emptied_shard_is_made_again_by_one_run_at_a_time(cli, words, source, tmp_path):
    source.write_text('{"text": "a"}\n')
    out, shard = ("-o", f"{tmp_path}/out/"), tmp_path / "out" / "part-000000.jsonl"
    cli(*words, *out)
    whole = shard.read_text()
    shard.write_text("")
    with sole_writer(tmp_path / "out", ".lock-0"):
        cli(*words, *out).refused("another run is writing there")
    assert cli(*words, *out).code == 0 and shard.read_text() == whole
