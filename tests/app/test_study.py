"""The folder: parsing into it, correcting in it, and what a crash leaves of it."""

import csv
import html
import io
import json
import re
import threading
import time
from contextlib import suppress
from http.client import HTTPException
from itertools import count

import pytest

from hf_discourse import DiscourseError
from hf_discourse.app.models import COSTS, Model, Models
from hf_discourse.app.study import additions
from hf_discourse.app.study.records import key_of
from hf_discourse.core.document import TYPES
from hf_discourse.core.meanings import meaning_of
from hf_discourse.core.senses import DIRECTIONS, LEVEL1, LEVEL2
from hf_discourse.parsing.engine import Engine
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import BUNDLED_MODELS
from speed_tables import model_costs

from app.running import as_the_command, in_a_thread, until
from support import BECAUSE, LINES, ROOT


def table(rows, first=0, lines=1):
    stream = io.StringIO()
    csv.writer(stream).writerows(
        [("id", "text", "level")]
        + [(n, " ".join([LINES[n % len(LINES)]] * lines), "AB"[n % 2]) for n in range(first, rows)]
    )
    return {f"from-{first}.csv": stream.getvalue()}


def kept_by(app, address):
    return json.loads(re.search('id="kept">(.*?)</script>', app.get(address).text)[1])


def check_as_empty(app, kept, **more):
    """What the editor sends when every relation has been deleted, and the text checked."""
    record = {"relations": [], "checked": True}
    fixed = {"tab": "one", "history": {}, "changed": True, "unfinished": False}
    save = {"revision": kept["revision"], "record": record, "state": record} | fixed | more
    return app.ask("PUT", kept["address"], save)


def passages(app):
    return [f"/check/{key}" for key in app.bench.study.sample.passages.all()]


def test_cancel_keeps_what_is_parsed_and_parsing_goes_on_from_there(app, monkeypatch):
    monkeypatch.setattr(additions, "_CHARACTERS_A_PART", 1)
    app.add(table(3))
    parse, parsed, released = Engine.parse, [], threading.Event()

    def slow(engine, documents, **options):
        parsed.extend(document.id for document in documents)
        assert parsed != ["0", "1"] or released.wait(60)
        return parse(engine, documents, **options)

    monkeypatch.setattr(Engine, "parse", slow)
    app.post("/parse")
    until(lambda: len(parsed) == 2)
    assert 0 < app.ask("GET", "/parse/progress").json["share"] < 1
    assert "1 text" in app.get("/read").words and "not counted: 2" in app.get("/count").words
    app.post("/parse/cancel")
    released.set()
    assert "2 texts are waiting" in app.get("/parse").words
    app.parse()
    assert parsed == ["0", "1", "1", "2"] and len(app.records("parsed")) == 3


def test_a_model_that_cannot_be_had_is_reported(app, monkeypatch):
    def offline(_):
        raise DiscourseError("the encoder cannot be downloaded")

    monkeypatch.setattr(Model, "load", offline)
    app.add(table(1))
    app.parse()
    assert "The encoder cannot be downloaded." in app.get("/parse").words
    assert app.ask("POST", "/api/parse", {"texts": ["a"]}).status == 503


def test_parsing_again_leaves_corrections_and_the_sample_keeps_what_was_checked(app):
    app.add(table(6))
    app.parse()
    first = app.records("parsed")[0]
    assert first.relations
    check_as_empty(app, kept_by(app, f"/read/{key_of(first)}"))
    app.post("/check", words=1000)
    checked = passages(app)[:4]
    for address in checked:
        check_as_empty(app, kept_by(app, address))
    before = (app.folder / "corrected.jsonl").read_bytes()
    app.add(table(12, first=6))
    app.parse(model="other")
    assert {document.model.partition("@")[0] for document in app.records("parsed")} == {"other"}
    assert (app.folder / "corrected.jsonl").read_bytes() == before
    assert json.loads(app.get("/download/corpus.jsonl").text.splitlines()[0])["relations"] == []
    assert "The sample is not used: the texts or their parse" in app.get("/count").words
    app.post("/check", words=1)
    assert len(app.records("set-aside.jsonl")) >= 3
    app.post("/check", words=1000)
    records = dict(zip(passages(app), app.records("sample.jsonl"), strict=True))
    assert {key for key, record in records.items() if record.checked} == set(checked)
    assert len(records) == 12 and not (app.folder / "set-aside.jsonl").exists()


def test_the_count_is_the_commands_and_a_row_has_as_many_examples_as_it_counts(app, cli, tmp_path):
    app.add(table(16))
    app.parse()
    app.post("/check", words=1000, by="level")
    for address in passages(app)[:8]:
        check_as_empty(app, kept_by(app, address))
    words = ("count", app.folder / "parsed", "--by", "level", "--of", "sense", "--of", "type")
    words += ("--corrected-by", app.folder / "sample.jsonl")
    printed = cli(*words, "--methods", "-o", tmp_path / "counts.csv").out
    query = "of=sense&of=type&by=level"
    assert app.get(f"/download/counts.csv?{query}").body == (tmp_path / "counts.csv").read_bytes()
    assert app.get(f"/download/methods.txt?{query}").text == printed
    for asked in (query, "of=connective&suffixes=true&where=level%3DA&labels=parsed"):
        page = app.get(f"/count?{asked}")
        rows = re.findall(r'href="(/count/examples[^"]*)".*?<td class="">(\d+)', page.text)
        assert len(rows) > 3 and "--" not in page.words
        for address, number in rows[:6]:
            assert f" {number} example" in app.get(html.unescape(address)).words


def test_search_finds_and_sorts_as_the_command_does(app, cli, tmp_path):
    app.add(table(100))
    app.parse()
    words = ("search", app.folder / "parsed", "--sort", "after", "--type", "Explicit")
    cli(*words, "-o", tmp_path / "hits.csv")
    query = "sort=after&type=Explicit&sense=&min_score=&where="
    expected = (tmp_path / "hits.csv").read_bytes()
    assert app.get(f"/download/concordance.csv?{query}").body == expected
    ids = [row["document"] for row in csv.DictReader(io.StringIO(expected.decode("utf-8-sig")))]
    assert len(ids) > 50
    for number, some in ((1, ids[:50]), (2, ids[50:100])):
        page = app.get(f"/search?{query}&page={number}")
        assert re.findall('data-document="(.*?)"', page.text) == some
    assert "Unknown suffix" in app.get("/search?connective=-xyz").words
    assert "50 texts" in app.get("/read?where=level%3DB").words


def test_a_save_from_an_older_revision_or_with_bad_spans_changes_nothing(app):
    app.add({"a.txt": BECAUSE})
    app.parse()
    kept = kept_by(app, address := f"/read/{key_of(app.records('parsed')[0])}")
    assert check_as_empty(app, kept).status == 200
    path = app.folder / "corrected.jsonl"
    before = path.read_bytes()
    assert check_as_empty(app, kept, tab="two").status == 409
    beyond = {"relations": [{"type": "Explicit", "connective": [[0, 999]]}]}
    assert check_as_empty(app, kept, record=beyond).status == 422 and path.read_bytes() == before
    assert check_as_empty(app, kept).status == 200  # its own first answer may have been lost
    path.write_bytes(before.replace(b'"checked": true, ', b"", 1))
    assert check_as_empty(app, kept).status == 409
    assert kept_by(app, address)["state"] == {"relations": [], "checked": False}


def test_a_kill_in_a_parse_and_a_save_loses_nothing(tmp_path, checkpoint, models):
    answered = []

    def save_until_killed(app, kept):
        with suppress(OSError, HTTPException):
            for number in count():
                assert check_as_empty(app, kept, history={"number": number}).status == 200
                answered.append(number)
                time.sleep(0.02)

    with as_the_command(tmp_path, "--model", checkpoint) as app:
        app.add({"a.txt": BECAUSE})
        app.parse()
        kept = kept_by(app, address := f"/read/{key_of(app.records('parsed')[0])}")
        (saving := threading.Thread(target=save_until_killed, args=(app, kept))).start()
        until(lambda: answered)
        app.add(table(24, lines=60))
        app.post("/parse")
        until((tmp_path / "parsed" / "0002-00001.jsonl").exists)
        app.process.kill()
        saving.join()
    done = {path: path.stat().st_mtime_ns for path in (tmp_path / "parsed").glob("0*")}
    assert len(app.records("parsed")) < 25
    with in_a_thread(tmp_path, models) as app:
        app.wait_for_parse()
        assert kept_by(app, address)["history"]["number"] in (answered[-1], answered[-1] + 1)
    assert [d.id for d in app.records("parsed")] == ["a.txt", *map(str, range(24))]
    assert all(path.stat().st_mtime_ns == written for path, written in done.items())
    assert not list(tmp_path.rglob(".partial-*"))
    (tmp_path / "parsed" / "0001-00001.jsonl").write_text('{"id": "a.t')
    with in_a_thread(tmp_path, models) as app:
        assert "1 text is waiting" in app.get("/parse").words


def test_each_bundled_model_is_offered_with_its_costs(monkeypatch):
    assert read_json(COSTS) == model_costs(read_json(ROOT / "results" / "benchmark.json"))
    monkeypatch.setattr("hf_discourse.app.models.try_to_load_from_cache", lambda *_, **__: None)
    models = Models()
    assert set(models.offered) == set(BUNDLED_MODELS)
    assert (models.default.name, models.default.download_gb) == ("bundled-small", 0)
    assert models["bundled"].download_gb > 1
    for name, model in models.offered.items():
        card = (ROOT / "model_cards" / f"{name}.md").read_text(encoding="utf-8")
        assert f"\nlicense: {model.license}\n" in card
        assert model.words_per_second and len(model.connective_f1) == 3


@pytest.mark.parametrize("labels", [TYPES, LEVEL1, LEVEL2, DIRECTIONS])
def test_every_label_is_explained(labels):
    assert all(map(meaning_of, labels))
