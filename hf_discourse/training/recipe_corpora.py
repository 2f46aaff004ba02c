"""The corpora of a recipe, fetched if need be and checked before training starts."""

import sys
from collections import Counter
from dataclasses import replace

import regex

from hf_discourse.core.document import Document, Relation
from hf_discourse.corpora.corpus import Corpus
from hf_discourse.corpora.loading import check_distinct, load_corpus
from hf_discourse.corpora.subsets import (
    count_relations,
    sample_documents,
    sample_sentences,
    split_relations,
)
from hf_discourse.corpora.ted import TEST_TALKS
from hf_discourse.errors import DiscourseError, remark
from hf_discourse.text.passages import passages_of
from hf_discourse.training.continuing import inherited_corpora
from hf_discourse.training.examples import sense_head
from hf_discourse.training.recipe import CorpusUse, Recipe

_TEST_TALK = regex.compile(rf"talk_({'|'.join(map(str, TEST_TALKS))})_[a-z]{{2}}")


def load_corpora(recipe: Recipe) -> list[Corpus]:
    """Each corpus with its train split as the recipe trains on it."""
    corpora = [_load(use, recipe) for use in recipe.corpora]
    check_distinct(corpora)
    if recipe.zero_shot:
        _check_zero_shot(recipe, corpora)
    if recipe.balance:
        sizes = [count_relations(corpus["train"]) or 1 for corpus in corpora]
        shares = zip(corpora, sizes, strict=True)
        corpora = [_reduced(corpus, min(sizes) / size, recipe) for corpus, size in shares]
    return corpora


def open_corpus(use: CorpusUse, recipe: Recipe) -> Corpus:
    """A corpus in the splits that the recipe gives it."""
    corpus = load_corpus(use.name, recipe.data_dir, encoding=use.encoding, download=True)
    if use.random_split:
        corpus = replace(corpus, splits=split_relations(corpus.splits, recipe.data_seed))
    if use.convention:
        splits = {
            split: [replace(document, convention=use.convention) for document in documents]
            for split, documents in corpus.splits.items()
        }
        corpus = replace(corpus, splits=splits)
    return corpus.declared(use.license, use.language)


def _load(use: CorpusUse, recipe: Recipe) -> Corpus:
    corpus = open_corpus(use, recipe)
    if use.convention and recipe.conventions and use.convention not in recipe.conventions:
        raise DiscourseError(f"{use.name}: add its convention, {use.convention}, to `conventions`")
    refuse_test_talks(use.name, [*corpus["train"], *corpus.splits.get("dev", ())])
    for reason, count in Counter(note.reason for note in corpus.notes if note.left_out).items():
        print(f"{corpus.name}: {count} left out: {reason}", file=sys.stderr)
    for note in (note for note in corpus.notes if note.whole):
        remark(f"{note.place}: {note.reason}")
    if recipe.unit == "passage":
        taught = [p for p in passages_of(corpus["train"]) if _teaches(p.relations[0], recipe)]
        if not taught:
            heads = ", ".join(recipe.heads)
            raise DiscourseError(f"{corpus.name} has no passage with a label for {heads}")
        corpus = replace(corpus, splits=corpus.splits | {"train": taught})
    return _reduced(corpus, use.fraction or 1, recipe)


def refuse_test_talks(name: str, documents: list[Document]) -> None:
    for document in documents:
        if _TEST_TALK.search(document.id):
            raise DiscourseError(
                f"{name}: {document.id} is a test talk, never trained or tuned on in any "
                "language; move it to a test split"
            )


def _teaches(relation: Relation, recipe: Recipe) -> bool:
    return sense_head(relation) in recipe.heads or bool("type" in recipe.heads and relation.type)


def _reduced(corpus: Corpus, fraction: float, recipe: Recipe) -> Corpus:
    if fraction == 1:
        return corpus
    sample = sample_sentences if recipe.unit == "sentence" else sample_documents
    kept = sample(corpus["train"], fraction, recipe.data_seed)
    return replace(corpus, splits=corpus.splits | {"train": kept})


def _check_zero_shot(recipe: Recipe, corpora: list[Corpus]) -> None:
    """Only these corpora are trained on or choose the model, so none may hold a target language."""
    inherited = inherited_corpora(recipe)
    languages = {name: origin["language"] for name, origin in inherited.items()}
    languages |= {corpus.name: corpus.origin.language for corpus in corpora}
    targets = {_base_language(code) for code in recipe.zero_shot or ()}
    for name, language in languages.items():
        if language is None:
            raise DiscourseError(f"zero_shot: {name} has no known language; give its `language`")
        if _base_language(language) in {*targets, "multilingual"}:
            raise DiscourseError(f"zero_shot: {name} is {language}, so the run cannot use it")


def _base_language(code: str) -> str:
    return regex.split("[-_]", code.lower())[0]
