import sys
from urllib.parse import urlsplit

import pytest

from hf_discourse.app.web.guard import Access

from app.running import as_the_command, in_a_thread
from support import BECAUSE


def test_another_sites_host_or_origin_is_refused(app):
    port = urlsplit(app.url).port
    for headers in (
        {"Host": f"other.example:{port}"},
        {"Host": f"127.0.0.1.other.example:{port}"},
        {"Host": "["},
        {"Origin": "http://other.example"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
    ):
        for method, address in (("GET", "/"), ("GET", "/api/health"), ("POST", "/example")):
            assert app.ask(method, address, {}, **headers).status == 403, headers
    assert not app.bench.study.additions
    own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}
    answer = app.ask("GET", "/", **own)
    assert (
        answer.status == 200 and "script-src 'self';" in answer.headers["Content-Security-Policy"]
    )


def test_a_page_of_another_study_changes_nothing(app):
    assert app.ask("POST", "/example", {}, **{"X-Study": "other"}).status == 412
    assert not app.bench.study.additions


def test_a_token_is_taken_from_a_header_or_the_printed_address(models, tmp_path):
    with in_a_thread(tmp_path, models, token="secret") as app:
        for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer é"}):
            for address in ("/", "/?token=wrong", "/api/health", "/assets/app.js"):
                assert app.ask("GET", address, **headers).status == 401
        bearer = {"Authorization": "Bearer secret"}
        assert app.ask("GET", "/api/health", **bearer).status == 200
        assert app.ask("GET", "/", Host="other.example", **bearer).status == 403
        welcome = app.ask("GET", "/?token=secret")
        assert welcome.headers["Location"] == "/" and "HttpOnly" in welcome.headers["Set-Cookie"]
        assert app.ask("GET", "/", Cookie=welcome.headers["Set-Cookie"].split(";")[0]).status == 200


def test_only_the_usual_host_goes_without_a_token():
    assert Access.on("127.0.0.1").token is None
    assert len({Access.on(host).token for host in ("0.0.0.0", "::", "0.0.0.0")} - {None}) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_the_command_makes_a_token_for_another_host(tmp_path, checkpoint):
    with as_the_command(tmp_path, "--host", "127.0.0.2", "--model", checkpoint) as app:
        assert app.ask("GET", "/api/health").status == 401
        bearer = f"Bearer {app.url.partition('?token=')[2]}"
        assert app.ask("GET", "/api/health", Authorization=bearer).status == 200


def test_an_upload_stays_in_the_folder_whatever_it_is_called(app, tmp_path):
    names = [
        *("../../../up.txt", str(tmp_path / "whole.txt"), "..\\..\\..\\back.txt", "C:\\drive.txt"),
        *("study.json/../a.txt", "CON.txt", "a\0b.txt", "ş" * 300 + ".txt", "A.txt", "a.txt"),
    ]
    address = app.upload({name: f"{BECAUSE} {n}" for n, name in enumerate(names)})
    written = [path for path in tmp_path.rglob("*.txt") if path.is_file()]
    assert len(written) == len(names)
    assert all(path.is_relative_to(app.folder / ".scratch") for path in written)
    app.post(f"{address}/accept")
    assert sorted(document.id for document in app.records("texts")) == sorted(names)
    assert not list(tmp_path.rglob("*.txt"))


def test_a_folder_that_is_in_use_or_no_study_is_refused(app, cli, tmp_path):
    words = ("--no-browser", "--port", 0)
    cli("app", app.folder, *words).refused("is open in another")
    (tmp_path / "corrected.jsonl").write_text("mine")
    cli("app", tmp_path, *words).refused("is not a study")
    cli("app", tmp_path / "corrected.jsonl", *words).refused("is a file")
    cli("app", tmp_path / "new", "--port", urlsplit(app.url).port).refused("cannot listen")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["corrected.jsonl", "study"]
