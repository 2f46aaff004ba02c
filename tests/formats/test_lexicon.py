import pytest

from hf_discourse import DiscourseError
from hf_discourse.formats.lexicon import read_lexicon


def test_a_lexicon_finds_phrases_suffixes_and_halves(tmp_path):
    xml, plain = tmp_path / "lexicon.xml", tmp_path / "lexicon.txt"
    xml.write_text(
        '<dimlex><orth type="cont"><part type="suffixal">ken</part></orth>'
        '<orth type="cont"><part>için</part></orth><orth><part>因为...所以...</part></orth>'
        '<orth type="discont"><part>hem</part><part>hem de</part></orth></dimlex>',
        encoding="utf-8",
    )
    plain.write_text("\ufeff-ken\r\nİÇİN\r\n\r\n因为…所以\r\nhem … hem de\r\n", encoding="utf-8")
    assert (lexicon := read_lexicon(xml)) == read_lexicon(plain)
    words = ["Gelirken", "Ken", "İçin", "所", "以"]
    assert lexicon.find(words) == [range(3, 5), range(1), range(2, 3)]
    xml.write_text("<dimlex>\n<orth></dimlex>")
    with pytest.raises(DiscourseError, match=r"lexicon\.xml:2: not valid XML"):
        read_lexicon(xml)


@pytest.mark.parametrize(("name", "mark"), [("a.tsv", "\t"), ("a.csv", ","), ("a.CSV", ";")])
def test_a_table_gives_its_first_column(tmp_path, name, mark):
    (tmp_path / name).write_text(f"Connective{mark}uses\nçünkü{mark}12\n", encoding="utf-8")
    assert read_lexicon(tmp_path / name).phrases == {"çünkü"}
