"""CoNLL folders, made from text in which `|` parts the tokens that no space does."""

import json

import regex

ENGLISH = (
    ".START \n\nThe café was shut|. We went home two hours after the rain began|.\n\n"
    "The match was called off because the pitch was flooded|. It has a blue door|.\n"
)
# Type, senses, Arg1, Arg2, connective.
ENGLISH_ROWS = [
    ("Implicit", ["Contingency.Cause.Result"], "The café was shut", "We went home", ""),
    (
        "Explicit",
        ["Temporal.Asynchronous.Succession", "Contingency.Cause.Reason"],
        "We went home",
        "the rain began",
        "two hours after",
    ),
    (
        "Explicit",
        ["Contingency.Cause.Reason"],
        "The match was called off",
        "the pitch was flooded",
        "because",
    ),
    ("EntRel", ["EntRel"], "the pitch was flooded", "It has a blue door", ""),
]
CHINESE = "因为 下 大雨 ， 比赛 取消 了 。 大家 都 回家 了 。\n"
CHINESE_ROWS = [
    ("Explicit", ["Causation"], "下 大雨", "比赛 取消 了", "因为"),
    ("Implicit", ["Progression"], "比赛 取消 了", "大家 都 回家 了", ""),
]


def json_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def records_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def conll_folder(folder, id="wsj_2201", marked=ENGLISH, rows=ENGLISH_ROWS):
    text = marked.replace("|", "")
    spans = [
        [edge - marked.count("|", 0, edge) for edge in match.span()]
        for match in regex.finditer(r"[^\s|]+", marked)
        if match[0] != ".START"
    ]

    def part(words):
        start = text.index(words)
        end = start + len(words)
        return {
            "CharacterSpanList": [[start, end]] * bool(words),
            "RawText": words,
            "TokenList": [[a, b, i, 0, i] for i, (a, b) in enumerate(spans) if start <= a < end],
        }

    gold = [
        {"DocID": id, "ID": 70 + number, "Type": kind, "Sense": senses}
        | dict(zip(("Arg1", "Arg2", "Connective"), map(part, words), strict=True))
        for number, (kind, senses, *words) in enumerate(rows)
    ]
    words = [[text[a:b], {"CharacterOffsetBegin": a, "CharacterOffsetEnd": b}] for a, b in spans]
    (folder / "raw").mkdir(parents=True)
    (folder / "raw" / id).write_bytes(text.encode("latin-1" if "wsj" in id else "utf-8"))
    (folder / "parses.json").write_text(json.dumps({id: {"sentences": [{"words": words}]}}))
    json_lines(folder / "relations.json", gold)
    blind = (row | {"Type": "", "Sense": []} for row in gold)
    json_lines(folder / "relations-no-senses.json", blind)
    return folder


def chinese_folder(folder):
    return conll_folder(folder, "chtb_0001", CHINESE, CHINESE_ROWS)
