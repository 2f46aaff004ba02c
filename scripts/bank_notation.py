"""The short notation in which labels are written, resolved to offsets.

A label is one line, `sentence|type|connective|Arg1|Arg2|sense`, with the sense's code from
docs/annotation.md:

    5 Zil çalınca öğrenciler bahçeye koştu ve top oynadı.
    6 Ama Ali sınıfta kaldı.
    7 Hastaydı.

    5|V|çalınca|*|<|succ
    5|X|ve|öğrenciler<|>|conj
    6|X|Ama|||contr
    7|I|reason

The type is X for Explicit, A for AltLex, V and P for those two where they stay inside Arg2, and
I, E, N or H for the rest. A connective is its words: `either+or` is a pair, `ve#2` the second *ve*,
and `@4:Firstly` lies in another sentence. An argument is written as:

    (empty)          Arg1 is the sentence before; Arg2 is this one, less an opening connective
    a…b  a…  …b      from some words to others, or to the sentence's edge; `a…b#2` counts from a
    <  a<  >  >b     up to the connective, or on from it
    *  -             as Arg1: the rest of the sentence; not in the text
    @7  @5-7  @7:a…b other sentences, or part of one
    a…b + c…         a broken argument

`12|none` says that sentence 12 needs no link, `12|aside` that it is in no argument, and `12|skip`
drops its whole text. A written text needs no sheet, and its batch has `written` in its name. It
stands before its labels as `= genre | text`, with `¦` between sentences, `⏎` for a line end and
`⟦ ⟧` around a heading or speaker.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import regex

from hf_discourse.core.document import SENSELESS_TYPES, SIGNALLED_TYPES, Relation
from hf_discourse.core.senses import LEVEL2, LEVEL3
from hf_discourse.core.spans import (
    UNSPACED,
    UNSPACED_ALPHABETS,
    Span,
    Spans,
    hull,
    overlap,
    subtract,
    trim,
)

TYPE_CODES = {
    "X": "Explicit",
    "V": "Explicit",
    "A": "AltLex",
    "P": "AltLex",
    "I": "Implicit",
    "E": "EntRel",
    "N": "NoRel",
    "H": "Hypophora",
}
_CUT_OUT = ("X", "A")
# In the order of each sense's directions in `LEVEL3`.
_CODES = {
    "Concession": "conc1 conc2",
    "Concession+SpeechAct": "concsa",
    "Contrast": "contr",
    "Similarity": "sim",
    "Cause": "reason result negresult",
    "Cause+Belief": "reasonb resultb",
    "Cause+SpeechAct": "reasonsa resultsa",
    "Condition": "cond1 cond2",
    "Condition+SpeechAct": "condsa",
    "Negative-condition": "ncond1 ncond2",
    "Purpose": "goal1 goal2",
    "Conjunction": "conj",
    "Disjunction": "disj",
    "Equivalence": "equiv",
    "Exception": "exc1 exc2",
    "Instantiation": "inst1 inst2",
    "Level-of-detail": "det1 det2",
    "Manner": "man1 man2",
    "Substitution": "sub1 sub2",
    "Asynchronous": "prec succ",
    "Synchronous": "sync",
}
SENSE_CODES = {
    code: (sense, direction)
    for sense in LEVEL2
    for code, direction in zip(
        _CODES.get(sense.partition(".")[2], "").split(), LEVEL3.get(sense, (None,)), strict=False
    )
}
_SENTENCES = regex.compile(r"@([0-9]+)(?:-([0-9]+))?")
_ELSEWHERE = regex.compile(r"(?s)@([0-9]+):(.+)")
_NTH = regex.compile(r"(?s)(.+)#([1-9])")
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}{UNSPACED_ALPHABETS}ー]]"
_INSIDE_WORD = regex.compile(rf"(?V1)(?<={_LETTER}){_LETTER}")
_PLAIN_QUOTES = str.maketrans("’‘“”", "''\"\"")


class NotationError(ValueError):
    pass


@dataclass(frozen=True)
class Numbered:
    """A text and the spans of its sentences, by their numbers on the sheet."""

    text: str
    sentences: Mapping[int, Span]

    def sentence(self, number: int) -> Span:
        if number not in self.sentences:
            raise NotationError(f"this text has no sentence {number}")
        return self.sentences[number]

    def places(self, quote: str, within: Span) -> list[Span]:
        """Each place of some whole words, or the one that `#N` picks."""
        nth = _NTH.fullmatch(quote)
        words = (nth[1] if nth else quote).strip().translate(_PLAIN_QUOTES)
        start, end = within
        matches = regex.finditer(regex.escape(words), self.text[start:end].translate(_PLAIN_QUOTES))
        spans = [(start + match.start(), start + match.end()) for match in matches]
        spans = [s for s in spans if not any(_INSIDE_WORD.match(self.text, edge) for edge in s)]
        if nth:
            spans = spans[int(nth[2]) - 1 : int(nth[2])]
        if not spans or not words:
            raise NotationError(f"{quote!r} is not, as whole words, in {self.text[start:end]!r}")
        return spans

    def place(self, quote: str, within: Span) -> Span:
        spans = self.places(quote, within)
        if len(spans) > 1:
            raise NotationError(
                f"{quote!r} stands {len(spans)} times in {self.text[slice(*within)]!r}; "
                "quote more, or add #N"
            )
        return spans[0]


def resolve(line: str, sheet: Numbered) -> Relation:
    """One line, `sentence|type|connective|Arg1|Arg2|sense`. Empty fields may be left off."""
    fields = [field.strip() for field in line.split("|")]
    if len(fields) == 3 and fields[1] == "I":
        fields[2:2] = [""] * 3
    if len(fields) > 6 or len(fields) < 2 or fields[1] not in TYPE_CODES:
        raise NotationError("expected sentence|type|connective|Arg1|Arg2|sense")
    number, code, connective, arg1, arg2, sense = (*fields, *[""] * (6 - len(fields)))
    kind = TYPE_CODES[code]
    if bool(connective) != (kind in SIGNALLED_TYPES):
        raise NotationError(f"{kind} {'has no' if connective else 'needs a'} connective")
    if (sense != "") if kind in SENSELESS_TYPES else (sense not in SENSE_CODES):
        raise NotationError(f"{sense!r} is not a sense of {kind}")
    if arg1 == "-" and not connective:
        raise NotationError("only a connective can lack its Arg1")
    level2, level3 = SENSE_CODES.get(sense, (None, None))
    readings, problems = [], []
    for parts in _connectives(connective, int(number), sheet):
        try:
            readings.append((parts, *_arguments(arg1, arg2, int(number), code, parts, sheet)))
        except NotationError as problem:
            problems.append(problem)
    if not readings:
        raise problems[0]
    # Of several like words, the connective is the one that touches the quoted Arg2.
    if len(readings) > 1:
        readings = [r for r in readings if _touches(sheet.text, r[0], r[2])]
    if len(readings) != 1:
        raise NotationError(f"{connective!r} stands several times; add #N to say which")
    return Relation(kind, *readings[0], (level2,) if level2 else (), level3=level3)


def leave_out_openers(relations: Sequence[Relation], sheet: Numbered) -> list[Relation]:
    """Take out of each argument a connective that opens its sentence and looks back past it."""
    text = sheet.text
    backward = [
        (r.connective[0], hull(r.arg1)[1] if r.arg1 else 0)
        for r in relations
        if len(r.connective) == 1 and not overlap(r.connective, r.arg2)
    ]
    openers = []
    for start, end in sheet.sentences.values():
        for span, arg1_end in sorted(backward):
            if arg1_end <= start <= span[0] < end and _is_blank(text, start, span[0]):
                openers.append(span)
                start = span[1]

    def cut(spans: Spans) -> Spans:
        for opener in openers:
            if spans and spans[0][0] <= opener[0] and _is_blank(text, spans[0][0], opener[0]):
                spans = trim(text, subtract(spans, (opener,))) or spans
        return spans

    return [replace(r, arg1=cut(r.arg1), arg2=cut(r.arg2)) for r in relations]


def _is_blank(text: str, start: int, end: int) -> bool:
    return not any(map(str.isalnum, text[start:end]))


def _touches(text: str, connective: Spans, argument: Spans) -> bool:
    (first, last), (start, end) = hull(connective), hull(argument)
    return _is_blank(text, last, start) and _is_blank(text, end, first)


def _connectives(field: str, number: int, sheet: Numbered) -> list[Spans]:
    """Every way to place the parts of a connective in order."""
    choices = []
    for part in filter(None, map(str.strip, field.split("+"))):
        other = _ELSEWHERE.fullmatch(part)
        sentence = sheet.sentence(int(other[1]) if other else number)
        choices.append(sheet.places(other[2] if other else part, sentence))
    ordered = [parts for parts in product(*choices) if list(parts) == sorted(set(parts))]
    if not ordered:
        raise NotationError(f"the parts of {field!r} do not stand in that order")
    return ordered


def _arguments(
    arg1: str, arg2: str, number: int, code: str, connective: Spans, sheet: Numbered
) -> tuple[Spans, Spans]:
    def spans(field: str) -> Spans:
        return tuple(_span(part.strip(), number, connective, sheet) for part in field.split(" + "))

    second = spans(arg2 or f"@{number}")
    if arg1 == "*":
        first = subtract((sheet.sentence(number),), (hull(second),))
    else:
        first = () if arg1 == "-" else spans(arg1 or f"@{number - 1}")
    first = _worded(sheet.text, subtract(first, connective))
    second = _worded(sheet.text, subtract(second, connective if code in _CUT_OUT else ()))
    if not second or not (first or arg1 == "-"):
        raise NotationError("an argument is empty")
    if overlap(first, second):
        raise NotationError("the arguments overlap")
    if code in ("V", "P") and not overlap(connective, second):
        raise NotationError(f"with type {code}, the connective must lie inside Arg2")
    if not connective and first > second:
        raise NotationError("with no connective, Arg1 comes first")
    return first, second


def _worded(text: str, spans: Spans) -> Spans:
    return trim(text, (span for span in spans if not _is_blank(text, *span)))


def _span(field: str, number: int, connective: Spans, sheet: Numbered) -> Span:
    if whole := _SENTENCES.fullmatch(field):
        return sheet.sentence(int(whole[1]))[0], sheet.sentence(int(whole[2] or whole[1]))[1]
    if other := _ELSEWHERE.fullmatch(field):
        number, field = int(other[1]), other[2]
    start, end = sheet.sentence(number)
    if connective and field.endswith("<"):
        field, end = field[:-1].removesuffix("…") + "…", connective[-1][1]
    elif connective and field.startswith(">"):
        field, start = "…" + field[1:].removeprefix("…"), connective[-1][0]
    opening, dots, closing = field.partition("…")
    if not dots:
        return sheet.place(field, (start, end))
    if opening:
        start = sheet.place(opening, (start, end))[0]
    return start, sheet.place(closing, (start, end))[1] if closing else end
