"""The turns of a CHAT transcript, as TalkBank and CHILDES have them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rustling.chat import CHAT

from hf_discourse.core.document import Document
from hf_discourse.errors import error_at
from hf_discourse.formats.documents.declared import read_declared
from hf_discourse.formats.documents.turns import by_speaker, run_on, turn_documents
from hf_discourse.formats.tables.request import Request
from hf_discourse.storage.streams import damage_reported

_LINE = re.compile(r"@|[*%][^\s:]+:|[\t ]|$")
_FACTS = ("role", "age", "sex", "group", "ses", "education", "l1", "language", "corpus")
# Marks of how a word was said, such as drawn out or with a rising pitch.
_PROSODY = re.compile("[:^ˈˌ↑↓⇗↗→↘⇘≈≋∙∆∇°▔▁☺⌈⌉⌊⌋]")


def read_documents(request: Request) -> Iterator[Document]:
    text = read_declared(request, lambda data: b"utf-8" if b"@UTF8" in data[:200] else None)
    for number, line in enumerate(text.split("\n"), start=1):
        if not _LINE.match(line):
            problem = "expected a CHAT line such as *CHI:, or a tab before a line that goes on"
            raise error_at(request.name, number, f"{problem}; or give --input-format text")
    with damage_reported(request.path, "check it with CLAN, or give --input-format text"):
        text = re.sub(r"\n[\t ]+(?=\S)", " ", text)
        chat = CHAT.from_strs([text], parallel=False, strict=False, mor_tier=None, gra_tier=None)
    date = chat.headers()[0].date
    people = chat.participants()
    child = next((person.name for person in people if person.code == "CHI"), "")
    facts = {person.code: _facts(person, child, date) for person in people}
    turns = by_speaker(
        (utterance.participant, _spoken([token.word for token in utterance.tokens]))
        for utterance in chat.utterances()
        if utterance.tokens
    )
    described = (replace(turn, meta=facts.get(str(turn.speaker), {})) for turn in turns)
    yield from turn_documents(described, request)


def _facts(person: Any, child: str, date: object) -> dict[str, str]:
    """Every family has a CHI and a MOT, so the child's name tells them apart."""
    name = person.name if person.code != "CHI" else ""
    known = {
        "speaker_name": person.name,
        "speaker_id": " ".join(filter(None, (person.code, name, child and f"({child})"))),
        **{key: getattr(person, key) for key in _FACTS},
    }
    return {key: str(value) for key, value in (known | {"date": date}).items() if value}


def _spoken(tokens: list[str]) -> str:
    """The library has taken out fillers, retracings and codes. This spaces the rest as prose."""
    words: list[str] = []
    for token in tokens:
        if any(map(str.isalnum, token)):
            words.append(re.sub("[+_]", " ", _PROSODY.sub("", token)).strip())
        elif words and (mark := _punctuation(token)):
            words[-1] += mark
    return run_on(words)


def _punctuation(token: str) -> str:
    if token in ("‡", "„"):
        return ","
    return "..." if token == "+..." else token[-1] if token[-1] in ".?!,;。？！，、" else ""
