import gzip
import tracemalloc
import zipfile

import pyarrow
import pytest
from pyarrow import parquet

from hf_discourse.formats.tables.reading import read_table
from hf_discourse.formats.tables.writing import write_table
from hf_discourse.storage import streams

from reading import read


def peak_memory(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.conllu", "suffixless"])
def test_a_long_line_is_refused_unread(tmp_path, monkeypatch, name):
    monkeypatch.setattr(streams, "LONGEST_LINE", 1000)
    read(tmp_path / name, "")
    (tmp_path / name).write_text("a" * 5_000_000)
    assert peak_memory(lambda: read(tmp_path / name).refused(":1:", "1,000 characters")) < 10**6


def test_a_long_cell_is_refused(tmp_path):
    read(tmp_path / "a.csv", "id,text\n1," + "a" * 10_000_001).refused("a.csv:2", "10,000,000")


def test_a_file_that_swells_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "_ALWAYS_UNPACKED", 10**6)
    text = "a" * 3 * 10**6
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(text.encode()))
    parquet.write_table(pyarrow.table({"text": [text]}), tmp_path / "a.parquet", compression="zstd")
    for name in ("a.xlsx", "a.docx"):
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("part.xml", text)
    for path in tmp_path.iterdir():
        read(path).refused("unpacks to over the limit")


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_a_table_is_never_held_whole(tmp_path, name):
    def copy():
        write_table(tmp_path / name, ["text"], ([f"{n:2000}"] for n in range(2000)))
        assert sum(1 for _ in read_table(tmp_path / name, ["text"])) == 2000

    assert peak_memory(copy) < 3 * 10**6
