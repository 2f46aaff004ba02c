import csv
import os
from pathlib import Path

import pytest

from reading import read
from support import BECAUSE, write


def turns(result):
    return [(meta.get("speaker"), text) for _, text, meta in result.rows]


def tei(body, header=""):
    parts = f"<teiHeader>{header}</teiHeader><text><body>{body}</body></text>"
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{parts}</TEI>'


def cues(*texts):
    timed = (f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{text}\n" for n, text in enumerate(texts, 1))
    return "\n".join(timed)


def vtt(*texts):
    return "WEBVTT\n\nNOTE not said\n\n" + cues(*texts).replace(",000", ".000").replace(",9", ".9")


PEOPLE = """<listPerson><person xml:id="A"><persName><forename>Ayşe</forename><surname>Ak</surname>
    </persName><sex value="F"/><birth when="1970"/><affiliation ref="#old" to="2019"/>
    <affiliation ref="#new" from="2020-01-01"/></person>
    <org xml:id="old" role="politicalParty"/>
    <org xml:id="new" role="politicalParty"><orgName full="abb">NP</orgName></org></listPerson>"""
DATE = '<settingDesc><setting><date when="2020-05-27"/></setting></settingDesc>'
DEBATE = """<head>Debate</head><note>Ayşe Ak:</note>
    <u who="#A" xml:id="u1"><seg>We left<kinesic><desc>Applause</desc></kinesic>because
      it rained.</seg><seg>It stopped.</seg></u><u who="#B">But <!-- no -->why?</u>"""
SPEAKER = {"speaker": "A", "speaker_name": "Ayşe Ak", "sex": "F", "birth": "1970", "party": "NP"}


def test_tei_gives_each_utterance_with_what_the_header_says(tmp_path):
    path, shared = tmp_path / "a.xml", {"date": "2020-05-27", "file": "a.xml"}
    assert read(path, tei(DEBATE, PEOPLE + DATE)).rows == [
        (f"{path}#u1", "We left because it rained.\n\nIt stopped.", SPEAKER | shared),
        (f"{path}#2", "But why?", {"speaker": "B"} | shared),
    ]


def test_parlamint_lists_its_speakers_in_a_file_of_their_own(tmp_path):
    (tmp_path / "2020").mkdir()
    (tmp_path / "2020" / "ParlaMint-XX_2020.xml").write_text(tei(DEBATE, DATE), "utf-8")
    (tmp_path / "ParlaMint-XX-listPerson.xml").write_text(PEOPLE, "utf-8")
    result = read(tmp_path)
    assert result.rows[0][2].items() > SPEAKER.items() and "(skipped)" in result.notes[0]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<head>Rain</head><p>It <hi>pour</hi>ed.<note>No</note></p>", "Rain\n\nIt poured."),
        ('<p>be-<lb/>x be\n <lb break="no"/>cause<lb/>so</p>', "be- x because so"),
        ("<p><choice><sic>teh</sic> <corr>the</corr></choice> <del>a</del>end</p>", "the end"),
        ('<s><w>We</w>\n<w join="right">left</w>\n<pc>.</pc></s><s><w>So</w></s>', "We left. So"),
        ("<s><w>We</w><w>left</w><pc>.</pc></s>", "We left."),
    ],
)
def test_tei_prose_is_one_document(tmp_path, body, expected):
    assert read(tmp_path / "a.xml", tei(body)).rows == [(str(tmp_path / "a.xml"), expected, {})]


def test_prose_around_a_speech_is_kept(tmp_path):
    body = "<p>She rose.</p><sp><speaker>Nurse.</speaker><l>Go</l><l>home.</l></sp><p>He went.</p>"
    expected = [(None, "She rose.\n\nHe went."), ("Nurse", "Go home.")]
    assert turns(read(tmp_path / "a.xml", tei(body))) == expected


def test_segments_with_no_punctuation_stay_apart(tmp_path):
    body = '<u who="a"><seg>we left</seg><seg>so</seg></u><u who="b"><seg>un</seg>fair</u>'
    assert turns(read(tmp_path / "a.xml", tei(body))) == [("a", "we left so"), ("b", "unfair")]


def test_an_entity_is_never_expanded(tmp_path):
    (tmp_path / "other.txt").write_text("elsewhere")
    for value in ('"inside"', f'SYSTEM "{(tmp_path / "other.txt").as_uri()}"'):
        content = f"<!DOCTYPE TEI [<!ENTITY e {value}>]>\n" + tei("<p>a &e;</p>")
        assert not read(tmp_path / "a.xml", content).refused("a.xml:2", "entity").documents


def test_a_folder_with_nothing_but_other_xml_is_refused(tmp_path):
    (tmp_path / "a.xml").write_text("<feed/>")
    read(tmp_path).refused("none of its files")


def test_the_real_parlamint_sample():
    folder = Path(os.environ.get("HF_DISCOURSE_TEST_CORPORA", "")).parent / "texts/parlamint-tr"
    if not folder.is_dir():
        pytest.skip("needs the ParlaMint sample beside the corpora")
    found = turns(read(folder))
    assert len(found) == 3912 and not any("<seg" in text for _, text in found)
    assert found[0][0] == "Durmuş.Yılmaz"


def test_chat_gives_turns_without_codes_or_tiers(tmp_path):
    content = """@Begin
@Participants:\tCHI Ann Target_Child, MOT Mother
@ID:\teng|Own|CHI|2;03.04|female|||Target_Child|||
*CHI:\tI fell (.) &-um <on the> [//] down . \x151_2\x15
%mor:\tpro|I conj|because .
*CHI:\t(be)cause it wa:s
\twet +...
@Comment:\tnot said
*MOT:\t0 [=! nods] .
*MOT:\tbut you didn't cry , did you ?
@End
"""
    result = read(tmp_path / "a.cha", content.replace("\n", "\r\n"))
    assert turns(result) == [
        ("CHI", "I fell down. because it was wet..."),
        ("MOT", "but you didn't cry, did you?"),
    ]
    facts = {"speaker_name": "Ann", "role": "Target_Child", "age": "2;03.04", "sex": "female"}
    assert result.rows[0][2].items() > facts.items()


@pytest.mark.parametrize(("name", "laid_out"), [("a.srt", cues), ("a.vtt", vtt)])
@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            ["{\\an8}We left\n<i>early</i>", "[thunder]", "because R&amp;D said so.", "42"],
            [(None, "We left early because R&D said so. 42")],
        ),
        (["因为下雨，", "所以没去。"], [(None, "因为下雨，所以没去。")]),
        (["- Why?\n- It rained.", "Note: it did."], [(None, "Why?\n\nIt rained. Note: it did.")]),
        (
            ["ANN: We left", "early.", "(LAUGHS)", "BO: Why?", "Tell me."],
            [("ANN", "We left early."), ("BO", "Why? Tell me.")],
        ),
        (
            ["Ann Ak: We left", "Ann Ak: early.", "bo: Why?"],
            [("Ann Ak", "We left early."), ("bo", "Why?")],
        ),
        (
            ["<v Ann>We left</v>", "<v.loud Ann>early. <v Bo>Why?"],
            [("Ann", "We left early."), ("Bo", "Why?")],
        ),
        (["we<00:00:01.500><c> left</c>", "we left", "we left\nearly"], [(None, "we left early")]),
    ],
)
def test_subtitles_run_on_over_cues(tmp_path, name, laid_out, texts, expected):
    assert turns(read(tmp_path / name, laid_out(*texts))) == expected


@pytest.mark.parametrize("turn", ["### {}:\n{}\n\n", "**{}:** {}\n\n"])
def test_a_markdown_transcript_gives_turns(tmp_path, turn):
    said = [("Ann Ak", "We left."), ("Bo", "Why?"), ("Ann Ak", "It rained.\n\nSo we did.")]
    result = read(tmp_path / "a.md", "# A talk\n\n" + "".join(turn.format(*each) for each in said))
    assert turns(result) == said and result.rows[0][2]["title"] == "A talk"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("**因为下雨，**所以\n我们走了。", "因为下雨，所以我们走了。"),
        ("::: {.note}\nMind.\n:::\n\n!!! tip\n    So do.", "Mind.\n\nTip\n\nSo do."),
        ("If $\\mathbf{x} \\leq \\alpha$, stop:\n$$\n\\text{else}\n$$", "If x ≤ α, stop:"),
    ],
)
def test_markdown_loses_the_markup_of_its_dialects(tmp_path, content, expected):
    assert read(tmp_path / "a.md", content).text == expected


def test_labels_in_other_markdown_are_no_speakers(tmp_path):
    content = "## Aims:\nTo see.\n\n## Method:\nWe looked.\n\nNote: twice."
    assert turns(read(tmp_path / "a.md", content)) == [
        (None, content.replace("## ", "").replace(":\n", ":\n\n"))
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", "<feed><p>a</p></feed>", "<feed>"),
        ("a.xml", "<TEI>\n<text></TEI>", "a.xml:2: is not well-formed"),
        ("a.cha", "@Begin\nCHI: no star .\n", "a.cha:2"),
        ("a.srt", cues("a", "b").replace("2,000 -->", "2,000 ->"), "a.srt:6"),
        ("a.srt", "Only prose.", "not laid out as subtitles"),
        ("a.vtt", cues("a"), "WEBVTT"),
    ],
)
def test_what_is_not_of_its_kind_is_refused(tmp_path, name, content, cause):
    assert not read(tmp_path / name, content).refused(cause).documents
    assert read(tmp_path / name, format="text").text == content


def test_each_family_of_a_chat_corpus_is_a_unit_of_its_own(cli, checkpoint, tmp_path):
    for number, child in enumerate(("Ann", "Ann", "Bo", "Cem")):
        lines = [f"@Participants:\tCHI {child} Target_Child, MOT Mother", "*MOT:\twhy ?"]
        write(tmp_path / f"{number}.cha", ["@Begin", *lines, f"*CHI:\t{BECAUSE}", "@End"])
    parsed = tmp_path / "parsed.jsonl"
    assert cli("parse", *tmp_path.glob("*.cha"), "--model", checkpoint, "-o", parsed).code == 0
    counted = cli("count", parsed, "--by", "speaker", "-o", tmp_path / "rates.csv")
    with (tmp_path / "rates.csv").open(encoding="utf-8-sig") as rows:
        units = {(row["speaker"], row["cluster"], row["clusters"]) for row in csv.DictReader(rows)}
    assert units == {("CHI", "speaker_id", "3"), ("MOT", "speaker_id", "3")}, counted.err
