import json
import random
from itertools import chain, pairwise

import numpy as np
import pytest

from hf_discourse.exploring.checked_sample import CheckedSample
from hf_discourse.exploring.counting import Question, count_relations
from hf_discourse.exploring.drawing import draw_sample
from hf_discourse.exploring.filters import Filters
from hf_discourse.exploring.lengths import length_of
from hf_discourse.exploring.passages import cut_passages
from hf_discourse.exploring.prediction_powered import fit
from hf_discourse.exploring.rates import Rates
from hf_discourse.exploring.sources import Entry
from hf_discourse.formats.jsonl import from_record

# The parser takes every *as* for a connective, and misses every *yet*.
JOINS = ["[so]", "[so]", "[so]", "[as]", "yet", "of", "of", "of"]


def prose(chance, sentences, joins=JOINS):
    words = ("word " * chance.randint(3, 12) for _ in range(sentences))
    return " ".join(f"We said {each}{chance.choice(joins)} they left." for each in words)


@pytest.fixture
def records(record):
    chance, lengths = random.Random(0), [6, 30, 45] * 8
    return [
        record(f"d{n}", prose(chance, k), meta={"g": "AB"[n % 2]}) for n, k in enumerate(lengths)
    ]


@pytest.fixture
def parsed(saved, records):
    return saved(*records)


@pytest.fixture
def drawn(cli, parsed, tmp_path):
    def draw(*words):
        result = cli("sample", parsed, *words, "-o", tmp_path / "sample.jsonl")
        assert result.code == 0, result.err
        return list(map(json.loads, (tmp_path / "sample.jsonl").read_text().splitlines()))

    return draw


@pytest.fixture
def checked(record):
    """Puts right all of a record's text, its context too."""

    def check(own):
        right = record(own["id"], own["text"].replace(" so ", " [so] ").replace("yet", "[yet]"))
        return own | {"relations": right["relations"], "checked": True}

    return check


@pytest.mark.parametrize("seed", range(20))
def test_passages_tile_a_text_and_end_at_sentence_ends(seed):
    text = prose(random.Random(seed), 20 + 9 * seed, ["so", "\nso"])
    passages = cut_passages(text, "words")
    assert [passages[0].span[0], passages[-1].span[1]] == [0, len(text)]
    assert all(a.span[1] == b.span[0] for a, b in pairwise(passages))
    for (start, end), length, shown in passages:
        assert text[start:end].rstrip().endswith(".") and length == len(text[start:end].split())
        assert 100 <= length <= 200 or len(text.split()) < 215
        assert shown[0] == 0 or len(text[shown[0] : start].split()) >= 50


@pytest.mark.parametrize("text", ["word " * 3000, "因为下雨，所以我们没有出门。" * 80])
def test_text_with_no_stops_or_no_spaces_is_cut_too(text):
    total, unit = length_of(text, "auto")
    lengths = [passage.length for passage in cut_passages(text, unit)]
    assert sum(lengths) == total and 100 <= min(lengths) <= max(lengths) <= 200


def test_each_relation_is_in_exactly_one_passage(drawn, records, table, parsed, tmp_path):
    def quoted(record, id, offset=0):
        relations = from_record(record).all_relations
        return [(id, r.connective[0][0] + offset, r.arg1_text, r.arg2_text) for r in relations]

    sample = drawn("--words", 10**6)
    found = (quoted(r, r["sample"]["document"], r["sample"]["offset"]) for r in sample)
    assert sorted(chain(*found)) == sorted(chain(*(quoted(r, r["id"]) for r in records)))
    assert {r["sample"]["chance"] for r in sample} == {1} and "d0" in {r["id"] for r in sample}
    whole, parts = (table("count", path)[0] for path in (parsed, tmp_path / "sample.jsonl"))
    assert (whole["count"], whole["length"]) == (parts["count"], parts["length"])


def test_groups_take_turns_and_a_seed_repeats(drawn):
    sample = drawn("--words", 2000, "--by", "g", "--seed", 1)
    assert sample == drawn("--words", 2000, "--by", "g", "--seed", 1) != drawn("--by", "g")
    for group in "AB":
        own = [r for r in sample if r["meta"]["g"] == group]
        words = sum(len(r["text"][slice(*r["sample"]["passage"])].split()) for r in own)
        assert 900 <= words <= 1200
        assert own[0]["sample"]["chance"] == len(own) / own[0]["sample"]["out_of"]


def test_a_sample_is_enlarged_with_its_corrections(cli, drawn, saved, checked, parsed):
    small = list(map(checked, drawn("--words", 1000, "--by", "g", "--seed", 3)))
    path = saved(*small, name="checked.jsonl")
    at_once = drawn("--words", 2000, "--by", "g", "--seed", 3)
    large = drawn("--words", 2000, "--extend", path)
    assert [r["sample"] for r in large] == [r["sample"] for r in at_once]
    assert [from_record(r) for r in large if r.get("checked")] == list(map(from_record, small))
    again = ("sample", parsed, "--extend", path, "-o", path.with_name("more.jsonl"))
    cli(*again, "--words", 300).refused("raise --words")
    cli(*again, "--seed", 4).refused("--seed")
    cli("sample", parsed, "-o", path).refused("holds corrections")
    cli("sample", path, "-o", path.with_name("more.jsonl")).refused("is a sample")


def test_with_everything_checked_the_count_is_that_of_gold(table, drawn, saved, checked, records):
    sample = saved(*map(checked, drawn("--words", 10**6, "--by", "g")), name="checked.jsonl")
    gold = saved(*map(checked, records), name="gold.jsonl")
    corrected = table(
        "count", sample.with_name("parsed.jsonl"), "--by", "g", "--corrected-by", sample
    )
    rows = {(row["connective"], row["g"]): row for row in corrected}
    for right in table("count", gold, "--by", "g"):
        row = rows[right["connective"], right["g"]]
        assert row["corrected_per_1000"] == pytest.approx(right["per_1000"])
        for name in ("low", "high"):
            assert row[f"corrected_{name}"] == pytest.approx(right[name], rel=0.1)
    assert rows["yet", "A"]["count"] == 0 == rows["as", "A"]["corrected_per_1000"]


def test_intervals_cover_gold_and_are_narrower_than_the_samples_own(records, checked):
    def totals(documents, sample=None):
        tally = count_relations([Entry(d, "") for d in documents], Filters(), Question(), sample)
        rates = Rates(tally)
        return {rates.labels[r.item][0]: [*r.figures.values()][-1] for r in rates.rows()}

    documents, truth = (
        list(map(from_record, records)),
        totals(map(from_record, map(checked, records))),
    )
    covered, narrowing = [], []
    for seed in range(25):
        drawn = draw_sample([Entry(d, "") for d in documents], 2000, seed=seed)
        sample = [from_record(checked(each.to_dict())) for each in drawn]
        found = totals(documents, CheckedSample(sample))
        covered += [
            found[k].interval[0] <= f.value <= found[k].interval[1] for k, f in truth.items()
        ]
        narrowing.append(np.ptp(found["so"].interval) / np.ptp(totals(sample)["so"].interval))
    assert np.mean(covered) >= 0.92 and np.mean(narrowing) < 0.6


def test_the_estimator_gives_the_figures_of_ppi_python():
    """From `ppi_mean_pointestimate` and `ppi_mean_ci` of version 0.2.3, by `lam`."""
    place, ones = np.arange(4000), np.ones(400)
    parsed = (place * place * 7 + place * 3) % 11 % 6 * 1.0
    gold = np.maximum(0, parsed + (place * place * 5 + place) % 13 % 4 - 2)
    theirs = {
        0: (1.51, 1.35474475, 1.66525525),
        0.5: (1.51291667, 1.4105575, 1.61527583),
        1: (1.51583333, 1.40537432, 1.62629234),
        None: (1.51404872, 1.41748948, 1.61060796),
    }
    for weight, (value, low, high) in theirs.items():
        # Their weight is of the unchecked nine tenths, and ours of all the parse.
        trust = weight and weight / 0.9
        found = fit(gold[:400], parsed[:400], ones, ones, parsed.mean(), trust)
        influence = found.trust * (parsed - parsed.mean()) / 4000
        influence[:400] += found.errors
        assert found.rate == pytest.approx(value, abs=1e-4 if weight is None else 1e-7)
        assert 2 * 1.959964 * np.linalg.norm(influence) == pytest.approx(high - low, rel=0.01)


def test_no_error_in_the_sample_is_no_certainty(table, drawn, saved, parsed):
    sample = saved(*(r | {"checked": True} for r in drawn("--words", 1000)), name="checked.jsonl")
    for row in table("count", parsed, "--corrected-by", sample):
        assert row["corrected_per_1000"] == pytest.approx(row["per_1000"])
        assert row["corrected_high"] - row["per_1000"] > 1000 * 3 / row["checked_length"]
    [never] = table("count", parsed, "--connective", "lest", "--corrected-by", sample)
    assert never["corrected_high"] > 1000 * 3 / never["checked_length"]


def test_a_sample_counts_as_far_as_it_is_checked_in_order(
    cli, table, drawn, saved, checked, parsed
):
    def corrected(records):
        return table("count", parsed, "--corrected-by", saved(*records, name="checked.jsonl"))[0]

    sample = drawn("--words", 3000)
    gapped = corrected(r if n == 8 else checked(r) for n, r in enumerate(sample))
    beginning = corrected(map(checked, sample[:8]))
    assert gapped["corrected_high"] == beginning["corrected_high"]
    assert f"unchecked: {len(sample) - 9} checked passages" in gapped["caution"]
    picked = saved(sample[0], *map(checked, sample[1:]), name="checked.jsonl")
    cli("count", parsed, "--corrected-by", picked).refused("in order", sample[0]["id"])


def test_what_is_no_random_sample_of_this_parse_is_refused(cli, drawn, saved, checked, records):
    def count(*sample, parse=records):
        return cli("count", saved(*parse), "--corrected-by", saved(*sample, name="checked.jsonl"))

    sample, other = (list(map(checked, drawn("--seed", seed))) for seed in (1, 2))
    assert count(*sample, parse=records[::-1]).code == 0
    count(*map(checked, records[:5])).refused("picked by hand")
    count(*sample, parse=records[1:]).refused("another parse")
    count(*sample, parse=[checked(records[0]), *records[1:]]).refused("another parse")
    count(*sample, other[-1]).refused("different samples")
    count(*sample, sample[0]).refused("twice")
    count(sample[0] | {"text": sample[0]["text"].upper()}).refused("text was changed")
    count(sample[0] | {"sample": {"passage": [0, 5]}}).refused("damaged")
    count(sample[0] | {"sample": {"passage": [0, 10**6]}}).refused("checked.jsonl:1")


def test_groups_drawn_at_unequal_rates_are_weighted(table, drawn, saved, record, checked):
    chance = random.Random(0)
    kinds = [("few", "yet")] * 10 + [("many", "of")] * 90
    texts = [record(str(n), prose(chance, 8, [j]), meta={"g": g}) for n, (g, j) in enumerate(kinds)]
    path, gold = saved(*texts), saved(*map(checked, texts), name="gold.jsonl")
    sample = saved(*map(checked, drawn("--by", "g", "--words", 1800)), name="checked.jsonl")
    row = table("count", path, "--corrected-by", sample)[0]
    assert row["corrected_per_1000"] == pytest.approx(table("count", gold)[0]["per_1000"], rel=0.1)


def test_checking_as_much_more_as_is_advised_gives_that_width(table, drawn, saved, checked, parsed):
    def total(words, width):
        sample = saved(*map(checked, drawn("--words", words)), name="checked.jsonl")
        return table("count", parsed, "--corrected-by", sample, "--width", width)[0]

    first = total(1000, 12)
    assert first["corrected_high"] - first["corrected_low"] > 15
    later = total(first["checked_length"] + first["more_to_check"], 12)
    assert later["corrected_high"] - later["corrected_low"] == pytest.approx(12, rel=0.15)
    assert total(2000, 100)["more_to_check"] == 0 and total(2000, 1)["more_to_check"] is None


def test_corrected_shares_add_up_and_charts_show_them(cli, table, drawn, saved, checked, parsed):
    sample = saved(*map(checked, drawn("--by", "g")), name="checked.jsonl")
    words = ("count", parsed, "--of", "type", "--of", "connective", "--by", "g")
    rows = [r for r in table(*words, "--corrected-by", sample) if r["g"] == "B"][1:]
    assert sum(row["corrected_share"] for row in rows) == pytest.approx(1, abs=1e-3)
    [yet] = (row for row in rows if row["connective"] == "yet")
    assert yet["share"] == 0 < yet["corrected_share_low"] < 0.25 < yet["corrected_share_high"]
    assert yet["corrected_share_p"] > 0.05 and "checked random passages" in yet["sample"]
    assert cli(*words, "--corrected-by", sample, "-o", chart := parsed.with_name("a.svg")).code == 0
    assert "(corrected)" in chart.read_text() and "Explicit, yet" in chart.read_text()


def test_the_page_marks_context_and_saves_what_count_takes(cli, drawn, parsed, open_page, tmp_path):
    sample = drawn("--words", 800)
    place, own = next((n, r) for n, r in enumerate(sample) if r["sample"]["passage"][0])
    assert cli("view", tmp_path / "sample.jsonl", "-o", tmp_path / "a.html").code == 0
    page = open_page(tmp_path / "a.html")
    (section := page.locator(f"#d{place}")).scroll_into_view_if_needed()
    section.locator(".text .context").first.wait_for()
    plain = "".join(section.locator(".segment:not(.context)").all_text_contents())
    assert plain == own["text"][slice(*own["sample"]["passage"])]
    section.locator(".text .context").first.dblclick(position={"x": 8, "y": 8})
    page.keyboard.press("a")
    assert "starts in the context" in page.locator("footer").inner_text()
    page.keyboard.press("Delete")
    for box in page.locator(".checked").all():
        box.evaluate("box => box.click()")
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(tmp_path / "corrected.jsonl")
    printed = cli("count", parsed, "--corrected-by", tmp_path / "corrected.jsonl").out
    assert f"by {len(sample)} checked random passages" in printed
