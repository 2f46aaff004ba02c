import hashlib
import tarfile
from functools import partial
from http.server import SimpleHTTPRequestHandler
from types import SimpleNamespace

import pytest

from hf_discourse import DiscourseError, load_corpus
from hf_discourse.corpora import download, loading, patient_client
from hf_discourse.corpora.catalogue import OPEN_CORPORA
from hf_discourse.corpora.sources import SourceFile, source_files

from support import free_port, pipe_row, serving, train_tiny


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.server.asked.append(self.path)
        if not (refusal := self.server.refuse(self.path)):
            return super().do_GET()
        self.send_response(refusal[0])
        self.send_header("Retry-After", refusal[1])
        self.end_headers()

    def copyfile(self, source, target):
        data = source.read()
        cut = getattr(self.server, "cut", None)
        target.write(data[: len(data) // 2] if cut and cut in self.path else data)


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """Stand-in files under the names of Chinese TED's."""
    files = []
    for real in source_files("chinese-ted"):
        row = pipe_row("Explicit", "4..6", "0..3", "6..10", "Contingency.Cause")
        data = ("下雨了，所以我们走了。" if "Raw16" in real.path else row).encode()
        files.append(SourceFile(real.folder, real.path, hashlib.sha256(data).hexdigest()))
        path = files[-1].under(tmp_path / "mirror")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    monkeypatch.setattr(patient_client, "_PAUSES", (0, 0))
    for module in (download, loading):
        monkeypatch.setattr(module, "source_files", lambda _: files)
    with serving(partial(Files, directory=tmp_path / "mirror")) as server:
        server.files, server.asked, server.refuse = files, [], lambda _: None
        monkeypatch.setenv("HF_DISCOURSE_MIRROR", server.url)
        monkeypatch.setenv("HF_DISCOURSE_DATA", str(tmp_path / "data"))
        yield server


def test_an_interrupted_download_never_looks_complete(mirror, cli):
    mirror.cut = "/9.txt"
    cli("data", "download", "chinese-ted").refused("connection was lost")
    cli("data", "stats", "chinese-ted").refused("lacks", "data download chinese-ted")
    mirror.cut = None
    assert cli("data", "download", "chinese-ted").code == 0
    assert len(load_corpus("chinese-ted")["test"]) == 5
    assert "0 files" in cli("data", "download", "chinese-ted").out


def test_a_wrong_file_is_not_kept(mirror, cli, tmp_path):
    mirror.files[0].under(tmp_path / "mirror").write_text("changed")
    cli("data", "download", "chinese-ted").refused("checksum")
    assert not mirror.files[0].under(tmp_path / "data").exists()


def test_an_edited_file_is_replaced_but_not_lost(mirror, cli, tmp_path):
    cli("data", "download", "chinese-ted")
    path = mirror.files[0].under(tmp_path / "data")
    original = path.read_bytes()
    path.write_text("corrected")
    assert "1 files" in cli("data", "download", "chinese-ted").out
    assert path.read_bytes() == original
    assert path.with_name(path.name + ".modified").read_text() == "corrected"


def test_a_recipe_fetches_what_it_lacks_or_says_where_it_goes(
    mirror, encoder, tmp_path, monkeypatch
):
    monkeypatch.setenv("HF_DISCOURSE_MIRROR", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(DiscourseError, match=f"no network.*github.com/tjunlp-lab.* in {tmp_path}"):
        train_tiny(encoder, tmp_path / "run", corpora=["chinese-ted"])
    monkeypatch.setenv("HF_DISCOURSE_MIRROR", mirror.url + "/{folder}/{path}?at={commit}")
    assert (train_tiny(encoder, tmp_path / "run", corpora=["chinese-ted"]) / "config.json").exists()


def test_only_open_corpora_can_be_downloaded(cli):
    cli("data", "download", "pdtb").refused("licensed")
    cli("data", "download", "gdbt").refused("gdtb")


def test_the_real_corpora_match_their_checksums(corpora, cli, tmp_path):
    with serving(partial(Files, directory=corpora)) as server:
        server.asked, server.refuse = [], lambda _: None
        assert cli("data", "download", "--mirror", server.url, "--data-dir", tmp_path).code == 0
    wanted = {file.under(tmp_path) for name in OPEN_CORPORA for file in source_files(name)}
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == wanted
    assert load_corpus("ted-mdb-tr", tmp_path).splits == load_corpus("ted-mdb-tr", corpora).splits


def test_the_banks_texts_come_from_several_repositories(corpora, cli, tmp_path):
    files = source_files("bank-fr")
    for file in files:
        (copy := file.under(tmp_path / "mirror")).parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(file.under(corpora).read_bytes())
    with serving(partial(Files, directory=tmp_path / "mirror")) as server:
        server.asked, server.refuse = [], lambda _: None
        words = ("data", "download", "bank-fr", "--mirror", server.url, "--data-dir")
        assert cli(*words, tmp_path / "data").code == 0
        copy.unlink()
        cli(*words, tmp_path / "other").refused("github/opensource.guide")
    assert (
        load_corpus("bank-fr", tmp_path / "data").splits == load_corpus("bank-fr", corpora).splits
    )


def test_a_busy_server_is_given_the_pause_that_it_asks_for(mirror, cli, monkeypatch):
    naps, refusals = [], [(429, "30"), (503, "")]
    clock = SimpleNamespace(monotonic=lambda: sum(naps), sleep=naps.append)
    monkeypatch.setattr(patient_client, "time", clock)
    mirror.refuse = lambda path: "/Raw16/tokens/9.txt" in path and refusals and refusals.pop()
    assert cli("data", "download", "chinese-ted").code == 0
    assert not refusals and sum(naps) >= 30


@pytest.mark.parametrize("small", [True, False])
def test_an_archive_stands_for_many_requests(mirror, cli, tmp_path, monkeypatch, small):
    with tarfile.open(tmp_path / "mirror" / "all.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "mirror" / "chinese-ted", "repository-commit")
    monkeypatch.delenv("HF_DISCOURSE_MIRROR")
    monkeypatch.setattr(download, "GITHUB", mirror.url + "/{folder}/{path}")
    monkeypatch.setattr(download, "GITHUB_ARCHIVE", mirror.url + "/all.tar.gz")
    monkeypatch.setattr(download, "_SMALL", ["chinese-ted"] * small)
    mirror.refuse = lambda path: path.endswith(".txt") and (429, "3600")
    assert cli("data", "download", "chinese-ted").code == 0
    assert (len(mirror.asked) == 1) == small and len(load_corpus("chinese-ted")["test"]) == 5
