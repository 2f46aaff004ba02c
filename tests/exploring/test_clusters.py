import random

import numpy as np
import pytest
from scipy import stats


@pytest.fixture
def spoken(saved, record):
    """Each turn is its count of *so* in 30 words, and its fields."""

    def save(turns):
        texts = [("a [so] b. " * n + "a b c. " * (10 - n), meta) for n, meta in turns]
        return saved(*(record(str(i), text, meta=meta) for i, (text, meta) in enumerate(texts)))

    return save


@pytest.mark.parametrize("field", ["speaker", "Student ID", "author"])
def test_a_person_who_repeats_is_the_unit(table, cli, spoken, field):
    habits = {"A": [1, 2, 8, 3], "B": [9, 2, 7, 4]}
    turns = [(n, {"g": g, field: f"{g}{n}"}) for g in "AB" for n in habits[g]] * 30
    path = spoken(turns)
    row = table("count", path, "--by", "g")[-1]
    assert (row["cluster"], row["clusters"], row["documents"]) == (field, 4, 120)
    assert row["p"] > 0.3 and row["difference_low"] < 0 and row["significant"] is False
    assert f"is the {field}: there are 8" in cli("count", path, "--by", "g").out
    row = table("count", path, "--by", "g", "--cluster", "document")[-1]
    assert (row["cluster"], row["clusters"], row["significant"]) == ("document", 120, True)


@pytest.mark.parametrize(
    ("name", "key"),
    [("speaker", "speaker_id"), ("author", "Author ID"), ("student_name", "studentId")],
)
def test_people_who_share_a_name_are_told_apart_by_their_id(table, spoken, name, key):
    path = spoken([(n, {name: "AB"[n % 2], key: n}) for n in range(6)] * 2)
    row = table("count", path)[0]
    assert (row["cluster"], row["clusters"]) == (key, 6)
    assert table("count", path, "--cluster", name)[0]["clusters"] == 2


def test_any_field_can_be_named_and_one_that_does_not_repeat_changes_nothing(table, cli, spoken):
    path = spoken([(1, {"speaker": n, "school": n % 3 or None}) for n in range(9)])
    assert table("count", path)[0]["cluster"] == "document"
    row = table("count", path, "--cluster", "school")[0]
    assert row["clusters"] == 5 and "no school, and so each taken for one: 3" in row["caution"]
    cli("count", path, "--cluster", "shcool").refused("'shcool'", "school")


@pytest.mark.parametrize(("speakers", "turns"), [(12, 30), (2100, 1)])
def test_a_speaker_in_both_groups_is_compared_with_themselves(table, spoken, speakers, turns):
    habits = [n % 2 * 8 for n in range(speakers)]
    uses = [(n + (g == "B"), {"g": g, "speaker": i}) for i, n in enumerate(habits) for g in "AB"]
    paired = table("count", spoken(uses * turns), "--by", "g")[-1]
    apart = [(n, meta | {"speaker": f"{meta}"}) for n, meta in uses]
    unpaired = table("count", spoken(apart * turns), "--by", "g")[-1]
    widths = [row["difference_high"] - row["difference_low"] for row in (paired, unpaired)]
    assert paired["p"] < 0.05 and widths[0] < 0.6 * widths[1]


def test_too_few_units_give_no_answer_and_say_why(table, cli, spoken):
    path = spoken([(n, {"g": "AB"[n > 2]}) for n in range(5)])
    enough, few = table("count", path, "--by", "g")[::2]
    assert enough["low"] < enough["per_1000"] and few["difference"] > 0
    assert {few[name] for name in ("low", "difference_low", "p", "significant")} == {None}
    assert "for B: they need 3 documents" in cli("count", path, "--by", "g").out


def test_a_count_of_0_has_an_interval_and_is_no_finding_in_a_small_group(table, spoken):
    turns = [(0, {"g": "B"})] * 10 + [(int(n < 12), {"g": "A"}) for n in range(200)]
    row = table("count", spoken(turns), "--by", "g")[-1]
    assert row["low"] == 0 and row["high"] > 1000 * 3 / 300
    assert row["difference_low"] < row["difference"] < 0 < row["difference_high"]
    assert row["log_ratio"] < 0


@pytest.mark.parametrize("documents", [60, 2500])
def test_the_interval_is_of_documents_and_not_of_words(table, spoken, documents):
    uses = np.random.default_rng(0).choice([0, 0, 0, 5], documents)
    [row, _] = table("count", spoken([(n, {}) for n in uses]))
    error = 1000 / 30 * stats.sem(uses)
    assert row["high"] - row["low"] == pytest.approx(2 * 1.96 * error, rel=0.1)


def test_p_is_adjusted_over_all_rows_tested_whichever_are_shown(table, saved, record):
    chance, words = random.Random(0), ["so", "so", "so", "but", "but", "as", "yet"]
    texts = [f"a [{chance.choice(words[: 4 + n % 2 * 3])}] b. " * 2 for n in range(60)]
    texts[0] += "a [lest] b."
    path = saved(*(record(str(n), text, meta={"g": n % 2}) for n, text in enumerate(texts)))
    rows = [row for row in table("count", path, "--by", "g") if row["p"] is not None]
    theirs = stats.false_discovery_control([row["p"] for row in rows])
    assert [row["p_adjusted"] for row in rows] == pytest.approx(theirs, rel=0.01)
    assert {row["connective"] for row in rows} == {"(all)", *words}
    assert table("count", path, "--by", "g", "--top", 1)[-1] == rows[1]
