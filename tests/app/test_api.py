import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest

from hf_discourse import Parser
from hf_discourse.app.api_shapes import Record
from hf_discourse.app.web.limits import LARGEST_API_BODY, MOST_API_REQUESTS
from hf_discourse.parsing.engine import Engine

from app.running import in_a_thread, until
from support import BECAUSE, LINES, TURKISH


@pytest.fixture(scope="module")
def app(models, tmp_path_factory):
    with in_a_thread(tmp_path_factory.mktemp("api"), models) as app:
        yield app


@pytest.mark.parametrize(
    "options", [{}, {"only": "connectives"}, {"min_score": 0.9, "lines": "break"}]
)
def test_it_gives_the_records_of_parse(app, cli, checkpoint, options):
    texts = [BECAUSE, f"👩‍👧 {TURKISH}", "", "\n".join(LINES)]
    words = [word for text in texts for word in ("--text", text)]
    words += [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    expected = cli("parse", "--model", checkpoint, *words).records
    assert expected[0]["relations"] or "min_score" in options
    assert app.ask("POST", "/api/parse", {"texts": texts, **options}).json == expected
    assert all(record.keys() <= Record.model_fields.keys() for record in expected)


def test_eight_clients_at_once_get_their_own_records(app):
    texts = [{"id": str(n), "text": line, "meta": {"n": 2**63 + n}} for n, line in enumerate(LINES)]
    expected = app.ask("POST", "/api/parse", {"texts": texts}).json
    assert [(r["id"], r["meta"]) for r in expected] == [(t["id"], t["meta"]) for t in texts]
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda text: app.ask("POST", "/api/parse", {"texts": [text]}), texts)
        assert [answer.json[0] for answer in answers] == expected


def test_label_gives_the_labels_of_the_parser(app, checkpoint):
    pairs = [
        {"arg1": "It rained", "arg2": "We left"},
        {"arg1": "a", "arg2": "b", "connective": "so"},
    ]
    expected = [asdict(label) for label in Parser.from_pretrained(checkpoint).label(pairs)]
    assert app.ask("POST", "/api/label", {"pairs": pairs}).json == expected


@pytest.mark.parametrize(
    ("address", "body", "message"),
    [
        ("parse", '{"texts": "a"}', "texts: input should be a valid list"),
        ("parse", '{"texts": ["a", 1]}', "texts[1]: expected a string"),
        ("parse", '{"texts": ["a"], "minscore": 1}', "minscore: is not known"),
        ("parse", '{"texts": ["a"], "min_score": NaN}', "min_score:"),
        ("parse", '{"texts": ["a"], "convention": "x"}', "no convention 'x'"),
        ("parse", '{"texts": ["a"], "model": "."}', "model: expected one of"),
        ("parse", '{"texts": ["\\ud800"]}', "surrogate"),
        ("parse", '{"texts": [{"text": "a", "meta": {"a": NaN}}]}', "texts[0].meta: holds NaN"),
        ("parse", '{"texts": ["a"', "not valid JSON"),
        ("parse", b'{"texts": ["\xff"]}', "body"),
        ("parse", "[" * 100_000, "body"),
        ("parse", "", "expected a JSON object"),
        ("label", '{"pairs": [{"arg1": "a"}]}', "pairs[0].arg2: field required"),
        ("label", '{"pairs": [{"arg1": "a", "arg2": " "}]}', "pair 0: an argument has no words"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_gets_one_message(app, address, body, message):
    answer = app.ask("POST", f"/api/{address}", body)
    assert answer.status in (400, 422) and message in answer.json["detail"]


def test_a_large_body_is_refused_before_any_of_it_is_sent(app):
    with app.connection() as connection:
        connection.request("POST", "/api/parse", headers={"Content-Length": LARGEST_API_BODY + 1})
        answer = connection.getresponse()
        assert answer.status == 413 and "2 MB" in json.load(answer)["detail"]
    in_chunks = (b" " * 100_000 for _ in range(LARGEST_API_BODY // 100_000 + 1))
    assert app.ask("POST", "/api/parse", in_chunks).status == 413


def test_overload_gives_503_while_the_health_check_answers(app, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(Engine, "parse", lambda *_, **__: released.wait(60) and [])
    with ThreadPoolExecutor(MOST_API_REQUESTS + 3) as pool:
        asked = [
            pool.submit(app.ask, "POST", "/api/parse", {"texts": ["a"]})
            for _ in range(MOST_API_REQUESTS + 3)
        ]
        until(lambda: sum(each.done() for each in asked) == 3)
        refused = [each.result() for each in asked if each.done()]
        assert app.ask("GET", "/api/health").json["status"] == "ok"
        released.set()
    assert [(each.status, each.headers["Retry-After"]) for each in refused] == [(503, "1")] * 3
    assert sum(each.result().status == 200 for each in asked) == MOST_API_REQUESTS
    assert app.ask("POST", "/api/parse", {"texts": ["a"]}).status == 200


def test_the_description_has_the_api_and_none_of_the_pages(app):
    described = app.ask("GET", "/api/openapi.json").json
    assert set(described["paths"]) == {"/api/parse", "/api/label", "/api/health"}
    assert "min_score" in described["components"]["schemas"]["ParseRequest"]["properties"]
