import csv
import io
import json
import os
import sys

import datasets
import pytest

from hf_discourse import Document, Relation, load_corpus
from hf_discourse.formats import terminal
from hf_discourse.formats.tables.reading import read_table
from hf_discourse.formats.tables.writing import stream_table

from support import BECAUSE, BIN, run, sample_texts

TURKISH = "Yollar kapandığı için okula gidemedik."


@pytest.fixture
def parse(cli, checkpoint):
    return lambda *words: cli("parse", "--model", checkpoint, "-q", *words)


def test_the_record(parse):
    result = parse("--text", BECAUSE)
    (relation,) = result.records[0]["relations"]
    assert 0 < relation.pop("score") <= 1 and result.err == ""
    assert 0 < relation.pop("connective_score") <= 1 and relation.pop("level3") is None
    assert relation == {
        "type": "Explicit",
        "connective": [[25, 32]],
        "arg1": [[0, 24]],
        "arg2": [[33, 54]],
        "senses": ["Contingency.Cause"],
    }


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_goes_to_a_terminal_only(cli, checkpoint, tmp_path, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    (tmp_path / "a.txt").write_text(BECAUSE)
    result = cli("parse", tmp_path / "a.txt", "--model", checkpoint)
    assert ("Parsing" in result.err) == is_terminal and len(result.records) == 1


def test_only_connectives_says_which_layers_it_has(parse):
    (record,) = parse("--text", BECAUSE, "--only", "connectives").records
    assert record["layers"] == ["connectives"] and record["relations"][0]["arg1"] == []


def test_files_folders_and_records_keep_their_order_and_bytes(parse, tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "a.txt").write_bytes(f"\ufeff{BECAUSE}\r\n".encode())
    (tmp_path / "sub" / "b.jsonl").write_bytes(
        b'\xef\xbb\xbf{"id": 7, "text": ""}\r\n\r\n{"text": "x"}'
    )
    (tmp_path / "c.png").write_bytes(b"\0")
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    result = parse(tmp_path)
    assert [r["id"] for r in result.records] == [
        f"{tmp_path}/a.txt",
        "7",
        f"{tmp_path}/sub/b.jsonl:3",
    ]
    assert result.records[0]["text"] == f"\ufeff{BECAUSE}\r\n"
    assert result.records[0]["relations"][0]["connective"] == [[26, 33]]
    assert result.code == 0 and "c.png: skipped" in result.err


@pytest.mark.parametrize("given", [BECAUSE, json.dumps({"text": BECAUSE}) + "\n"])
def test_standard_input_is_text_or_records(parse, monkeypatch, given):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
    assert parse().records[0]["text"] == BECAUSE


@pytest.mark.parametrize("encoding", ["cp1254", "utf-16-le"])
@pytest.mark.parametrize("name", ["a.txt", "a.jsonl"])
def test_another_encoding_is_named_or_read(parse, tmp_path, encoding, name):
    content = TURKISH if name == "a.txt" else f'{{"text": "{TURKISH}"}}\n'
    (tmp_path / name).write_bytes(content.encode(encoding))
    parse(tmp_path / name).refused(f"{name}:1", "--encoding")
    assert parse(tmp_path / name, "--encoding", encoding).records[0]["text"] == TURKISH


@pytest.mark.parametrize(
    "bad", [b"{oops", b"[]", b'{"text": 1}', b'{"text": "\\ud800"}', b'"\xff"']
)
def test_a_bad_line_is_reported_and_the_rest_is_parsed(parse, tmp_path, bad):
    (tmp_path / "a.jsonl").write_bytes(b'{"text": "a"}\n' + bad + b'\n{"text": "b"}\n')
    result = parse(tmp_path / "a.jsonl")
    result.refused("a.jsonl:2")
    assert [record["text"] for record in result.records] == ["a", "b"]


def test_refusals_leave_the_output_as_it_was(parse, cli, tmp_path):
    out, long = tmp_path / "out.jsonl", tmp_path / "long.txt"
    out.write_text("kept")
    long.write_text("a " * 5_000_001)
    parse(long, "-o", out).refused("long.txt", "10,000,000")
    parse(tmp_path / "none.txt", "-o", out).refused("none.txt", "No such file")
    parse(out, "-o", out).refused("also an input")
    parse(long, "--encoding", "klingon").refused("unknown --encoding")
    parse("--text", "a", "--format", "pipe").refused("-o")
    parse("--text", "a", "--format", "pipe", "-o", tmp_path).refused("not an empty folder")
    parse("--text", "a", "--device", "abacus").refused("abacus")
    cli("parse", "--text", "a", "--model", tmp_path / "none", "-o", out).refused("no such model")
    cli("parse", "--text", "a", "--model", tmp_path).refused("config.json")
    assert out.read_text() == "kept" and len(list(tmp_path.iterdir())) == 2


def test_a_device_is_written_to_and_not_replaced(parse, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    parse("--text", BECAUSE, "-o", tmp_path / "pipe")
    assert json.loads(os.read(reader, 9999))["text"] == BECAUSE
    os.close(reader)


@pytest.mark.parametrize("format", ["jsonl", "pipe"])
def test_the_output_reads_back_as_a_corpus(parse, tmp_path, format):
    (tmp_path / "a.txt").write_bytes(("\ufeff" + sample_texts()[1].replace("\n", "\r\n")).encode())
    assert parse(tmp_path / "a.txt", "--format", format, "-o", tmp_path / f"out.{format}").code == 0
    (record,) = parse(tmp_path / "a.txt").records
    (document,) = load_corpus(tmp_path / f"out.{format}")["train"]
    written = [[record["text"][a:b] for a, b in r["connective"]] for r in record["relations"]]
    assert [r.connective_text for r in document.relations] == list(map(" … ".join, written)) != []


def test_the_table_and_the_csv(parse, tmp_path):
    assert "the pitch was flooded" in parse("--text", BECAUSE, "--format", "table").out
    parse("--text", BECAUSE, "-o", tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as stream:
        (row,) = csv.DictReader(stream)
    assert (row["connective"], row["connective_spans"]) == ("because", "25..32")


def test_text_stays_text_in_a_spreadsheet_and_a_terminal():
    text = "=SUM(A1) [red]x \x1b[2J"
    relation = Relation("Implicit", (), ((0, 8),), ((9, len(text)),), score=1.0)
    sheet, screen = io.StringIO(), io.StringIO()
    stream_table(sheet, (), Document("@id", text, (relation,)).to_rows(), "csv")
    terminal.write_documents([Document("\x1b]0;", text, (relation,))], screen)
    row = list(csv.reader(sheet.getvalue().splitlines()))[1]
    assert (row[0], row[4]) == ("'@id", "'=SUM(A1)")
    assert "[red]x" in screen.getvalue() and "\x1b" not in screen.getvalue()


def test_a_dataset_streams_in(parse, tmp_path):
    dataset = datasets.Dataset.from_dict({"id": [1, 2, 3], "body": [BECAUSE, None, ""]})
    dataset.to_parquet(tmp_path / "a.parquet")
    dataset.save_to_disk(tmp_path / "saved")
    for name in ("a.parquet", "saved"):
        result = parse("--dataset", tmp_path / name, "--column", "body")
        assert [(r["id"], r["text"]) for r in result.records] == [
            ("1", BECAUSE),
            ("2", ""),
            ("3", ""),
        ]
    parse("--dataset", tmp_path / "saved").refused("--column")


def test_the_installed_command_writes_utf8_in_any_locale(checkpoint):
    words = (BIN / "hf-discourse", "parse", "--model", checkpoint, "-q")
    result = run(*words, stdin=TURKISH, env={"PYTHONIOENCODING": "ascii"})
    assert result.records[0]["text"] == TURKISH and result.err == ""


def test_a_table_goes_in_and_its_columns_come_out(parse, tmp_path):
    (tmp_path / "a.csv").write_text(f"student;essay;level\n007;{BECAUSE};B1\n008;;B2\n")
    columns = ("--column", "essay", "--id-column", "student")
    assert parse(tmp_path / "a.csv", *columns, "-o", tmp_path / "b.xlsx").code == 0
    ((_, row),) = read_table(tmp_path / "b.xlsx")
    assert (row["document"], row["connective"], row["level"]) == ("007", "because", "B1")
    records = parse("--dataset", tmp_path / "a.csv", *columns).records
    assert [(r["meta"], len(r["relations"])) for r in records] == [
        ({"level": "B1"}, 1),
        ({"level": "B2"}, 0),
    ]


def test_nothing_that_is_read_is_written_over(parse, cli, checkpoint, tmp_path, monkeypatch):
    for name in ("a.parquet", "a.jsonl", "c.rels", "c.tok", "config.json"):
        (tmp_path / name).write_text("kept")
    monkeypatch.chdir(tmp_path)
    parse("--dataset", "a.parquet", "-o", "a.parquet").refused("also an input")
    parse("--dataset", ".", "-o", "a.jsonl").refused("also an input")
    cli("parse", "--text", "a", "--model", ".", "-o", "config.json").refused("also an input")
    cli("predict", "c.rels", "-o", "c.tok", "--model", checkpoint).refused("also an input")
    with (tmp_path / "a.jsonl").open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        parse("-o", "a.jsonl").refused("also an input")
    assert {path.read_text() for path in tmp_path.iterdir()} == {"kept"}


def test_colour_codes_hide_nothing(parse):
    text = BECAUSE.replace("because", "\x1b[01;31mbecause\x1b[0m")
    result = parse("--text", text, "--format", "csv")
    assert '"because"' in result.out and "\x1b" not in result.out


def test_a_whole_table_is_not_taken_for_texts(parser):
    dataset = datasets.Dataset.from_dict({"text": [BECAUSE]})
    for table in (dataset, dataset.to_pandas(), dataset.to_dict()):
        with pytest.raises(TypeError, match="give a column"):
            parser.pipe(table)
        assert next(parser.pipe(table["text"])).text == BECAUSE


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "id,text\n"), ("a.jsonl", "\n"), ("a.conllu", ""), ("-", "")]
)
def test_an_input_with_no_document_keeps_the_old_output(cli, tmp_path, monkeypatch, name, content):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
    (tmp_path / name).write_text(content)
    (tmp_path / "old.jsonl").write_text("kept")
    cli("parse", name, "-o", "old.jsonl").refused("holds no rows or text")
    assert (tmp_path / "old.jsonl").read_text() == "kept"
    if name != "-":
        cli("parse", name, "-o", "shards/").refused("holds no rows or text")
        assert not (tmp_path / "shards").exists()
