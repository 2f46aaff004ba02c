from collections import Counter

from hf_discourse import load_corpus
from hf_discourse.formats import jsonl, pdtb_writing

from support import texts


def test_the_sample_survives_every_round_trip(tmp_path, cli):
    sample = load_corpus("sample")
    documents = sample["train"]
    assert len({r.type for d in documents for r in d.relations}) == 6
    pdtb_writing.write_documents(documents, tmp_path / "pipe")
    with (tmp_path / "a.jsonl").open("w", encoding="utf-8") as stream:
        jsonl.write_documents(documents, stream)
    cli("data", "export", tmp_path / "parquet", "--corpus", "sample")

    def content(documents):
        return sorted(
            (d.text, [(r.type, r.senses, *texts(r)) for r in d.relations]) for d in documents
        )

    for name in ("pipe", "a.jsonl", "parquet", "parquet:sample"):
        assert content(load_corpus(tmp_path / name)["train"]) == content(documents)


def test_the_token_view_keeps_every_word_and_connective():
    corpus = load_corpus("sample")
    rows = corpus.to_datasets("connectives")["train"]
    written = "".join(token for tokens in rows["tokens"] for token in tokens)
    assert written == "".join("".join(d.text.split()) for d in corpus["train"])
    parts = {(d.id, p) for d in corpus["train"] for r in d.relations for p in r.connective}
    begins = Counter(tag for tags in rows["tags"] for tag in tags)
    assert begins[1] + begins[3] == len(parts)
