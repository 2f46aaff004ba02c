import pytest

from bank import profile
from bank_sheets import read_batch, unlinked_sentences, write_sheet
from hf_discourse.corpora.bank.extraction import Block
from hf_discourse.corpora.bank.records import to_document

from support import texts

TEXT = "= short | Kar yağınca yol kapandı ve köy sustu. ¦ Ama biz de çıktık. ¦ Acelemiz vardı."


def batch(folder, *lines):
    (folder / "labels1.txt").write_text("\n".join(lines), encoding="utf-8")
    return read_batch(folder, "tr")


def test_the_notation_resolves_to_spans(tmp_path):
    labels = ["1|V|yağınca|*|<|succ", "1|X|ve|yol<|>|conj", "2|X|Ama|||conc2", "3|I|reason"]
    (text,), problems = batch(tmp_path, TEXT, *labels)
    document = to_document(text.finished(), text.sheet.text)
    assert problems == list(unlinked_sentences(text)) == []
    assert [(*texts(r), r.level3) for r in document.relations] == [
        ("yağınca", "yol kapandı ve köy sustu", "Kar yağınca", "Succession"),
        ("ve", "yol kapandı", "köy sustu", None),
        ("Ama", "Kar yağınca yol kapandı ve köy sustu", "biz de çıktık", "Arg2-as-denier"),
        ("", "biz de çıktık", "Acelemiz vardı", "Reason"),
    ]
    assert profile([document])["Explicit"] == 75


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        (["1|X|fakat|<|>|conj"], "is not, as whole words"),
        (["1|X|yağ|<|>|conj"], "is not, as whole words"),
        (["1|X|ve|…köy|>|conj"], "overlap"),
        (["3|I|why"], "not a sense"),
        (["3|E||||conj"], "not a sense"),
        (["4|I|conj"], "no sentence 4"),
        (["3|I|conj", "3|E"], "already has a relation"),
        (["2|X|Ama|||conc2", "2|X|Ama|||contr"], "already has a relation"),
        (["2|X|Ama|||conc2", "2|I|conj"], "no second relation"),
    ],
)
def test_a_bad_label_is_refused_with_its_line(tmp_path, lines, problem):
    (found,) = batch(tmp_path, TEXT, *lines)[1]
    assert found.startswith(f"labels1.txt:{len(lines) + 1}: ") and problem in found


def test_a_sheet_numbers_sentences_and_stores_no_text(tmp_path):
    blocks = [Block("Haber", "heading"), Block("Oysa geldi. Oturdu. Uyudu.")]
    assert write_sheet(tmp_path, [({"id": "a", "genre": "news"}, blocks)]) == 3
    (text,), _ = batch(tmp_path, "1|X|Oysa|-||conc2", "2|I|prec")
    assert [gap[:10] for gap in unlinked_sentences(text)] == ["sentence 3"]
    assert "text" not in text.finished()
    (opening,) = to_document(text.finished(), text.sheet.text).unattached
    assert texts(opening) == ("Oysa", "", "geldi")
