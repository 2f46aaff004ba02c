"""The spoken text of SRT and WebVTT subtitles, run on over their cues."""

import html
import re
from collections import Counter
from collections.abc import Iterator

import pysubs2
import webvtt

from hf_discourse.core.document import Document
from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats.documents.declared import read_declared
from hf_discourse.formats.documents.turns import NAMED, by_speaker, turn_documents
from hf_discourse.formats.tables.request import Request
from hf_discourse.storage.streams import damage_reported, format_suffix

_TIME = r"(?:\d+:)?\d\d?:\d\d?[.,]\d+"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]*)>")
_MARKUP = re.compile(r"<rt>[^<]*|</?[A-Za-z0-9][^<>]*>|\{\\[^{}]*\}|[♪♫]")
_SOUND = re.compile(r"\[[^\[\]]*\]|\([A-Z][A-Z ,'-]{4,}\)|^(?:- ?)?[(（][^()（）]*[)）]$", re.M)
_NEW_VOICE = re.compile(r"(?:[-–—](?!\d)|>>+)\s*")
_ANY_NAME = re.compile(r"(\w[^:：<>\n]{0,39})(?:: +|：)")
_WORD_TIME = re.compile(rf"<{_TIME}>")


def read_documents(request: Request) -> Iterator[Document]:
    text = read_declared(request, lambda data: b"utf-8" if data.startswith(b"WEBVTT") else None)
    cues = _cues(text.strip() + "\n", text.count("\n", 0, len(text) - len(text.lstrip())), request)
    lines = list(_lines(cues, is_rolling=bool(_WORD_TIME.search(text))))
    # A meeting's captions open with a name, however it is spelt.
    is_meeting = 10 * sum(bool(_ANY_NAME.match(cue)) for cue in cues) >= 9 * max(2, len(cues))
    pattern = _ANY_NAME if is_meeting else NAMED
    names = Counter(found[1] for _, line in lines if (found := pattern.match(line)))
    # Elsewhere anyone may say "Note: …", so a name needs capitals, or names must recur.
    is_named = is_meeting or sum(count > 1 for count in names.values()) > 1
    parts: list[tuple[str | None, str]] = []
    speaker = None
    for voice, line in lines:
        if dash := _NEW_VOICE.match(line):
            line, speaker = line[dash.end() :], None
        if (found := pattern.match(line)) and not voice and (is_named or found[1].isupper()):
            voice, line = found[1], line[found.end() :]
        speaker = voice or speaker
        parts.append((speaker, "\n\n" * bool(dash and line) + line))
    yield from turn_documents(by_speaker(parts), request)


def _cues(text: str, lines_above: int, request: Request) -> list[str]:
    """The libraries would pass over a broken cue, or take its times for speech."""
    timings = 0
    for number, line in enumerate(text.split("\n"), start=lines_above + 1):
        if _TIMING.match(line):
            timings += 1
        elif re.match(r"\s*\d+:\d+.*(->|\d:\d\d[.,]\d)|.*-->\s*\d+:", line):
            problem = "expected a cue's times, such as 00:00:01,000 --> 00:00:03,200"
            raise error_at(request.name, number, problem)
    with damage_reported(request.path, "mend it, or give --input-format text"):
        if text.startswith("WEBVTT"):
            cues = [cue.raw_text for cue in webvtt.from_string(text).captions]
        elif format_suffix(request.path) == ".vtt":
            raise ValueError("it does not open with WEBVTT")
        else:
            events = pysubs2.SSAFile.from_string(text, "srt", keep_html_tags=True)
            cues = [re.sub(r"\\[Nn]", "\n", event.text).replace(r"\h", " ") for event in events]
    if len(cues) != timings or (not cues and not text.startswith(("WEBVTT", "\n"))):
        raise DiscourseError(
            f"{request.name}: is not laid out as subtitles are, with a blank line before each "
            "cue's times; mend it, or give --input-format text"
        )
    return cues


def _lines(cues: list[str], is_rolling: bool) -> Iterator[tuple[str | None, str]]:
    """Each line, with the voice that starts there. Rolling captions show a line twice."""
    last = ""
    for cue in cues:
        parts = ["", *_VOICE.split(cue)]
        for voice, part in zip(parts[::2], parts[1::2], strict=True):
            for line in _SOUND.sub("", html.unescape(_MARKUP.sub("", part))).split("\n"):
                if (line := " ".join(line.split())) and not (is_rolling and line == last):
                    yield html.unescape(voice).strip() or None, (last := line)
