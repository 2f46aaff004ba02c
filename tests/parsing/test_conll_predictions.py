import pytest

from hf_discourse.core.older_senses import CONLL_SENSES

from conll_files import chinese_folder, conll_folder, records_of
from support import BECAUSE, GOLD

PARTS = ("Arg1", "Arg2", "Connective")


def predicted(cli, checkpoint, source, *flags):
    output = source.parent / "output.json"
    assert cli("predict", source, "-o", output, "--model", checkpoint, *flags).code == 0
    return records_of(output)


def test_the_full_task_gives_token_numbers_without_the_gold(cli, checkpoint, tmp_path):
    folder = conll_folder(tmp_path / "en", marked=f".START \n\n{BECAUSE[:-1]}|.\n", rows=[])
    (folder / "relations.json").unlink()
    assert predicted(cli, checkpoint, folder) == [
        {
            "DocID": "wsj_2201",
            "Type": "Explicit",
            "Sense": ["Contingency.Cause.Reason"],
            "Arg1": {"TokenList": [0, 1, 2, 3, 4]},
            "Arg2": {"TokenList": [6, 7, 8, 9]},
            "Connective": {"TokenList": [5]},
        }
    ]
    cli("predict", folder, "-o", folder / "parses.json").refused("is also an input")
    (folder / "raw" / "wsj_2201").write_text(BECAUSE)
    cli("predict", folder, "-o", tmp_path / "other.json").refused("parses.json: a word is given")


def test_chinese_is_parsed_without_its_spaces(cli, checkpoint, parser, tmp_path):
    text = next(document.text for document in GOLD if "因为" in document.text)
    tokens = [character for character in text if not character.isspace()]
    folder = conll_folder(
        tmp_path / "zh", "chtb_0001", "\n".join(map(" ".join, text.split("\n"))), []
    )
    rows = predicted(cli, checkpoint, folder)
    words = ["".join(tokens[i] for i in row["Connective"]["TokenList"]) for row in rows]
    expected = [r.connective_text.replace(" … ", "") for r in parser.parse(text).all_relations]
    assert list(filter(None, words)) == list(filter(None, expected)) != []
    assert {row["Sense"][0] for row in rows} <= CONLL_SENSES["zh"]


@pytest.mark.parametrize(("make", "language"), [(conll_folder, "en"), (chinese_folder, "zh")])
def test_the_sense_only_task_answers_every_row(cli, checkpoint, tmp_path, make, language):
    folder = make(tmp_path / "dev")
    rows = predicted(cli, checkpoint, folder, "--sense-only")
    assert rows == predicted(cli, checkpoint, folder / "relations-no-senses.json")
    for row, gold in zip(rows, records_of(folder / "relations.json"), strict=True):
        assert row["ID"] == gold["ID"] and row["Sense"][0] in CONLL_SENSES[language]
        for part in PARTS:
            assert row[part]["TokenList"] == [token[2] for token in gold[part]["TokenList"]]
