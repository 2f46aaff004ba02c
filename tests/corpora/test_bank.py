import json
import shutil
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from hf_discourse import DiscourseError, load_corpus
from hf_discourse.core.document import SENSELESS_TYPES, SIGNALLED_TYPES
from hf_discourse.core.senses import LEVEL2, LEVEL3
from hf_discourse.core.spans import overlap
from hf_discourse.corpora.bank.extraction import EXTRACTORS, join
from hf_discourse.corpora.bank.origins import BANK_ORIGINS, LANGUAGES, MAIN_LANGUAGES
from hf_discourse.corpora.bank.reading import source_names, written_documents
from hf_discourse.corpora.bank.records import LABELS, read_records
from hf_discourse.corpora.sources import source_files

RECORDS = {code: read_records(LABELS / f"bank-{code}") for code in LANGUAGES}
EVERY = [record for records in RECORDS.values() for record in records]


def relations_by(key, records):
    counts = Counter()
    for record in records:
        counts[record[key]] += len(record["relations"])
    return counts


def check_labels(documents):
    for document in documents:
        assert document.convention == "bank"
        for r in document.all_relations:
            place = document.id, r
            for start, end in r.connective + r.arg1 + r.arg2:
                part = document.text[start:end]
                assert len(part) == end - start > 0 and part == part.strip(), place
            assert r.arg2 and not overlap(r.arg1, r.arg2 + r.connective), place
            assert bool(r.connective) == (r.type in SIGNALLED_TYPES), place
            assert bool(r.arg1) == (r in document.relations), place
            if r.type in SENSELESS_TYPES:
                assert not r.senses, place
            else:
                assert r.senses[0] in LEVEL2 and r.level3 in LEVEL3.get(r.senses[0], [None]), place


@pytest.mark.parametrize("name", BANK_ORIGINS)
def test_each_corpus_loads_with_sound_offsets(corpora, name):
    corpus = load_corpus(name, corpora)
    assert corpus.origin.model_labelled and "test" in corpus.splits
    check_labels(document for documents in corpus.splits.values() for document in documents)


def test_the_written_texts_need_no_download():
    checklist = load_corpus("checklist")
    assert list(checklist.splits) == ["dev", "test"]
    texts = [*checklist["dev"], *checklist["test"]]
    check_labels([*texts, *written_documents()])
    sizes = Counter(d.meta["language"][:2] for d in texts)
    assert all(sizes[code] >= (450 if code in MAIN_LANGUAGES else 55) for code in LANGUAGES)


def test_no_written_text_of_dev_or_test_is_trained_on():
    trained, held_out = set(), set()
    for record in (r for r in read_records(LABELS, "*/*") if "text" in r):
        (trained if record["split"] == "train" else held_out).add(record["text"])
    assert held_out and trained & held_out == set()


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_size_and_the_mix_of_sources(code):
    sources = relations_by("source", RECORDS[code])
    total, written = sources.total(), sources.pop("written", 0)
    assert total >= {"tr": 10_000, "zh": 8_000, "en": 5_000}.get(code, 400)
    assert 250 <= written <= total * {"tr": 0.4, "zh": 0.45}.get(code, 0.65)
    assert relations_by("split", (r for r in RECORDS[code] if "file" in r))["test"] >= 150
    assert code not in MAIN_LANGUAGES or max(sources.values()) <= 0.3 * total
    assert code != "zh" or relations_by("language", RECORDS[code])["zh-Hant"] >= total / 4


def test_real_text_is_named_and_never_held():
    for record in read_records(LABELS, "*/*"):
        assert ("text" in record) == (record["source"] == "written")
    for name in BANK_ORIGINS:
        assert [f"{f.folder}/{f.path}" for f in source_files(name)] == source_names(name)


def test_translations_share_a_split():
    assert len({record["id"] for record in EVERY}) == len(EVERY)
    splits = defaultdict(set)
    for r in (record for record in EVERY if "file" in record):
        name = Path(r["file"]).stem
        shared = {"ntrex": r["part"], "xquad": r["part"], "global-asp": name[:4]}
        splits[r["source"], shared.get(r["source"], name + r["part"])].add(r["split"])
    assert all(len(each) == 1 for each in splits.values())
    for (source, part), each in splits.items():
        assert source != "ntrex" or (each == {"test"}) == (int(part) >= 100)


def test_a_missing_or_changed_source_is_refused_by_name(corpora, tmp_path):
    with pytest.raises(DiscourseError, match="data download bank-ko"):
        load_corpus("bank-ko", tmp_path)
    for file in source_files("bank-ko"):
        (copy := tmp_path / file.folder / file.path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file.under(corpora), copy)
    assert load_corpus("bank-ko", tmp_path)["train"]
    copy.write_bytes(copy.read_bytes() + b"\n")
    with pytest.raises(DiscourseError, match=f"{copy.name}: is not the file"):
        load_corpus("bank-ko", tmp_path)


def test_markdown_gives_running_text(tmp_path):
    (file := tmp_path / "a.md").write_text(
        "---\nlang: en\n---\n## Tips\n\nAsk [a friend](x),\n*then* go.\n\n<div>No</div>\n\n* Rest"
    )
    assert (
        join(EXTRACTORS["opensource-guide"](file)[""]) == "Tips\n\nAsk a friend, then go.\n\n- Rest"
    )


def test_an_export_is_whole_and_its_card_says_first_who_labelled_it(cli, tmp_path):
    assert cli("data", "export", tmp_path / "out", "--corpus", "checklist").code == 0
    assert load_corpus(tmp_path / "out").splits == load_corpus("checklist").splits
    card = (tmp_path / "out" / "README.md").read_text(encoding="utf-8")
    assert card.partition("# Shallow discourse corpora\n\n")[2].startswith("**Model-labelled:**")
    assert "Turkish, read twice" in card and "work of the people" not in card
    counts = json.loads(cli("data", "stats", "checklist", "--json").out)["checklist"]["splits"]
    assert counts["dev"]["Explicit"] > 300


def test_the_card_credits_each_source(cli, corpora, tmp_path):
    cli("data", "export", tmp_path / "out", "--corpus", "bank-de", "--data-dir", corpora)
    card = (tmp_path / "out" / "README.md").read_text(encoding="utf-8")
    assert "Federmann et al., 2022 | CC BY-SA 4.0" in card and "Open Source Guides" in card
