"""Sentences and parses that are given, for the rules to work on."""

from hf_discourse import Document, Relation
from hf_discourse.augmentation.bitext import Side
from hf_discourse.augmentation.parallel import Sentence
from hf_discourse.core.spans import WORD
from hf_discourse.formats.lexicon import Lexicon

KNOWN = Lexicon.of(["ama", "için"])


def sentence(text):
    return Sentence(text, [match.span() for match in WORD.finditer(text)])


def parse(lines, *rows):
    text = Side(list(map(sentence, lines))).text

    def find(words):
        return ((text.index(words), text.index(words) + len(words)),) if words else ()

    relations = (Relation(t, *map(find, parts), (sense,), p) for t, *parts, sense, p in rows)
    return Document("a", text, tuple(relations))
