"""The corpora of a recipe, fetched if need be and checked before training starts."""

import sys
from collections import Counter

import regex

from hf_discourse.corpora.corpus import Corpus
from hf_discourse.corpora.loading import check_distinct, load_corpus
from hf_discourse.corpora.ted import TEST_TALKS
from hf_discourse.errors import DiscourseError
from hf_discourse.training.recipe import CorpusUse, Recipe

_TEST_TALK = regex.compile(rf"talk_({'|'.join(map(str, TEST_TALKS))})_[a-z]{{2}}")


def load_corpora(recipe: Recipe) -> list[Corpus]:
    corpora = [_load(use, recipe.data_dir) for use in recipe.corpora]
    check_distinct(corpora)
    return corpora


def _load(use: CorpusUse, data_dir: str | None) -> Corpus:
    corpus = load_corpus(use.name, data_dir, encoding=use.encoding, download=True)
    for document in (*corpus["train"], *corpus.splits.get("dev", ())):
        if _TEST_TALK.search(document.id):
            raise DiscourseError(
                f"{use.name}: {document.id} is a test talk, never trained or tuned on in any "
                "language; move it to a test split"
            )
    for reason, count in Counter(note.reason for note in corpus.notes if note.left_out).items():
        print(f"{corpus.name}: {count} left out: {reason}", file=sys.stderr)
    return corpus.declared(use.license, use.language)
