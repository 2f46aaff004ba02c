import random
import unicodedata

import pytest
import torch

from hf_discourse import DiscourseError, Document, Parser
from hf_discourse.core.document import LONGEST_TEXT
from hf_discourse.core.spans import overlap
from hf_discourse.parsing.decoding import find_connectives
from hf_discourse.runtime.runnable import Read
from hf_discourse.storage.model_settings import Decoding
from hf_discourse.text.pieces import Cue

from support import BECAUSE, analysis, random_text, sample_texts

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "nfd": lambda text: unicodedata.normalize("NFD", text),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "wrapped": lambda text: text.replace(" the ", "\nthe ").replace("，", "，\n"),
    "emoji": lambda text: "👩‍🔬 " + text.replace(". ", ". 🎉 ").replace("。", "。👍🏽"),
    "indented": lambda text: text.replace("\n\n", " \n\t\n    "),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_real_text_gives_the_relations_of_clean_text(parser, form):
    for text in sample_texts():
        saved = SAVED_AS[form](text)
        document = parser.parse(saved)
        assert document.text == saved
        assert analysis(document) == analysis(parser.parse(text)) != []


@pytest.mark.parametrize("text", ["", " \r\n", "\ufeff", "…", "👍"])
def test_empty_text_has_no_relations(parser, text):
    assert parser.parse(text).relations == ()


def test_any_text_gives_well_formed_relations(parser):
    rng = random.Random(1)
    documents = list(parser.pipe(random_text(rng) for _ in range(60)))
    assert sum(len(document.relations) for document in documents) > 50
    for document in documents:
        for r in document.relations:
            assert r.arg1 and r.arg2 and not overlap(r.arg1, r.arg2) and 0 <= r.score <= 1
            assert all(0 <= a < b <= len(document.text) for a, b in r.connective + r.arg1 + r.arg2)
            assert r.type != "Explicit" or not overlap(r.connective, r.arg1 + r.arg2)
            assert bool(r.connective) == (r.type in ("Explicit", "AltLex"))
            assert bool(r.senses) == (r.type in ("Explicit", "AltLex", "Implicit"))
        anchors = [(r.connective, () if r.connective else r.arg2[0][0]) for r in document.relations]
        assert len(set(anchors)) == len(anchors)


def test_nothing_is_dropped_or_doubled_at_the_seams(parser):
    document = parser.parse(f"{BECAUSE}\n\n" * 1000, only="connectives")
    starts = [r.connective[0][0] for r in document.relations if r.connective_text == "because"]
    assert starts == [25 + (len(BECAUSE) + 2) * copy for copy in range(1000)]


def test_paired_connectives_are_one_relation(parser):
    found = {r.connective_text.lower() for d in parser.pipe(sample_texts()) for r in d.relations}
    assert {"if … then", "因为 … 所以", "hem … hem de"} <= found


def test_pipe_is_lazy_and_keeps_order_and_ids(parser):
    def endless():
        yield Document("named", BECAUSE)
        while True:
            yield "a"

    stream = parser.pipe(endless())
    assert [next(stream).id for _ in range(3)] == ["named", "1", "2"]


def test_a_back_end_without_batches_starts_after_a_few_texts(checkpoint):
    parser, texts = Parser.from_pretrained(checkpoint, backend="onnx", threads=1), iter(["a"] * 100)
    next(parser.pipe(texts))
    assert len(list(texts)) >= 80


def test_misuse_is_refused(parser):
    with pytest.raises(DiscourseError, match="10,000,000"):
        parser.parse("a" * (LONGEST_TEXT + 1))
    with pytest.raises(TypeError, match="use parse"):
        parser.pipe("one text")
    with pytest.raises(DiscourseError, match="NoneType"):
        parser.parse(None)


@pytest.mark.parametrize(("whole_words", "expected"), [(False, [(1, 2), (3, 4)]), (True, [(0, 4)])])
def test_fragments_of_a_word_are_widened_on_request(parser, whole_words, expected):
    cues = torch.zeros(1, 5, len(Cue), dtype=torch.bool)
    cues[0, :, Cue.WORD] = cues[0, [0, 4], Cue.WORD_START] = cues[0, [3, 4], Cue.WORD_END] = True
    tags = 50.0 * torch.eye(5)[None, [0, 1, 0, 1, 0]]
    read = Read(cues.numpy(), torch.ones(1, 5).numpy() > 0, {"tags": tags.numpy()}, None)
    own = {"decoding": Decoding(whole_words=whole_words), "tagger": "linear"}
    drafts = find_connectives(read, parser.engine.model.settings.model_copy(update=own))
    assert [draft.anchor[0] for draft in drafts] == expected
