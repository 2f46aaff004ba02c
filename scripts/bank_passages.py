"""Choosing passages of real text to label, and the split that each belongs to."""

import random
from collections.abc import Collection, Iterator
from pathlib import Path

import regex

from hf_discourse.corpora.bank.extraction import EXTRACTORS, Block, join
from hf_discourse.corpora.bank.records import Record, checksum
from hf_discourse.corpora.bank.splits import split_of
from hf_discourse.text.sentences import sentence_starts

_NTREX_CODES = {
    "ar": "arb",
    "bn": "ben",
    "cs": "ces",
    "de": "deu",
    "el": "ell",
    "en": "eng",
    "es": "spa",
    "fa": "fas",
    "fi": "fin",
    "fr": "fra",
    "he": "heb",
    "hi": "hin",
    "hu": "hun",
    "id": "ind",
    "it": "ita",
    "ja": "jpn",
    "ko": "kor",
    "nl": "nld",
    "pl": "pol",
    "pt": "por",
    "ru": "rus",
    "sv": "swe",
    "th": "tha",
    "tr": "tur",
    "uk": "ukr",
    "vi": "vie",
    "zh": "zho-CN",
    "zh-Hant": "zho-TW",
}
_GUIDE_FOLDERS = {"en": "", "zh": "zh-hans/", "zh-Hant": "zh-hant/"}
GENRES = {
    "cmrc2018": "encyclopaedia",
    "d2l-tr": "textbook",
    "global-asp": "story",
    "ntrex": "news",
    "onestop": "news",
    "opensource-guide": "advice",
    "parlamint-tr": "speech",
    "transcripts": "speech",
    "xquad": "encyclopaedia",
}
_MARKUP = regex.compile(r"[$\\{}|<>]|:\w*(?:ref|cite|label|tab)\w*:|https?:|…|\.\.\.")
_ENGLISH = regex.compile(r"\b(?:the|and|you|that)\b")
_LATIN, _HAN = regex.compile("[A-Za-z]"), regex.compile(r"\p{Han}")
_SHORTEST, _LONG_ENOUGH = 6, 20


def choose(
    source: str,
    language: str,
    root: Path,
    sentences: dict[str, float],
    taken: Collection[Record],
) -> list[tuple[Record, list[Block]]]:
    """Passages that are not yet taken, with about so many sentences of each split."""
    ids = {record["id"] for record in taken}
    passages = [p for p in _passages(source, language, root) if p[0]["id"] not in ids]
    random.Random(f"{source}:{language}").shuffle(passages)
    chosen = []
    for split, wanted in sentences.items():
        for record, blocks in passages:
            if record["split"] == split and wanted > (size := _sentences(blocks)) / 2:
                chosen.append((record, blocks))
                wanted -= size
    return chosen


def _files(source: str, language: str, root: Path) -> list[Path]:
    pattern = {
        "cmrc2018": "squad-style-data/*trial.json",
        "d2l-tr": "chapter_*/*.md",
        "global-asp": f"{language}/[0-9]*.md",
        "ntrex": f"NTREX-128/*.{_NTREX_CODES[language]}.txt",
        "onestop": "*/Adv-Txt/*.txt",
        "opensource-guide": f"_articles/{_GUIDE_FOLDERS.get(language, language + '/')}[a-z]*.md",
        "parlamint-tr": "*/*.xml",
        "transcripts": "*.md",
        "xquad": f"xquad.{language}.json",
    }[source]
    return sorted(root.glob(pattern))


def _passages(source: str, language: str, root: Path) -> Iterator[tuple[Record, list[Block]]]:
    for path in _files(source, language, root):
        file = path.relative_to(root).as_posix()
        for part, blocks in EXTRACTORS[source](path).items():
            for start, end in _runs(blocks, whole=source in ("ntrex", "global-asp")):
                text = join(blocks[start:end])
                if _is_in(language, text):
                    record = {
                        "id": f"{language[:2]}_{source}_{checksum(text)[:8]}",
                        "split": split_of(source, file, part),
                        "language": language,
                        "source": source,
                        "genre": GENRES[source],
                        "file": file,
                        "part": part,
                        "blocks": [start, end],
                        "checksum": checksum(text),
                    }
                    yield record, blocks[start:end]


def _runs(blocks: list[Block], whole: bool) -> Iterator[tuple[int, int]]:
    """Stretches of plain prose, which end before a heading once they are long enough."""
    if whole:
        yield 0, len(blocks)
        return
    start = size = 0
    for index, block in enumerate([*blocks, Block("")]):
        broken = not block.text or bool(_MARKUP.search(block.text))
        if broken or size >= _LONG_ENOUGH or (block.kind == "heading" and size >= 2 * _SHORTEST):
            if size >= _SHORTEST and size >= 1.5 * (index - start):
                yield start, index
            start, size = index + broken, 0
        size += 0 if broken else _sentences([block])


def _sentences(blocks: list[Block]) -> int:
    return sum(len(sentence_starts(block.text)) for block in blocks if block.kind != "heading")


def _is_in(language: str, text: str) -> bool:
    """Some translations leave passages in English, and the transcripts come in two languages."""
    if language.startswith("zh") and 8 * len(_LATIN.findall(text)) > len(text):
        return False
    if language == "en" and _HAN.search(text):
        return False
    return (150 * len(_ENGLISH.findall(text)) > len(text)) == (language == "en")
