import pytest

from hf_discourse import DiscourseError, load_corpus

from support import texts

TOKENS = "Kein Bus Wir liefen , weil _ der Bus ausfiel . Es regnete .".split()  # noqa: SIM905
TYPED = "DIE REDAKTION\n\nKein Bus\n\nWir liefen, weil der Bus\nausfiel. Es regnete.\n"


def relation(attributes, **parts):
    tokens = "".join(f'<{tag}_token id="{id}"/>' for tag, ids in parts.items() for id in ids)
    return f"<relation {attributes}>{tokens}</relation>"


def folder(root, typed=TYPED):
    tokens = [*TOKENS, *["Ende"] * 10]
    body = "".join(f'<token id="{id}">{word}</token>' for id, word in enumerate(tokens, 1))
    cause = 'type="explicit" pdtb3_sense="Contingency.Cause.Reason"'
    body += relation(cause, connective=[6], ext_arg=[3, 4], int_arg=[7, 8, 9, 10, 11])
    body += relation('type="EntRel"', ext_arg=[12, 13], int_arg=range(3, 11))
    files = {"connectives/maz-5144.xml": f"<d>{body}</d>", "primary-data/maz-5144.txt": typed}
    for name, content in files.items():
        (root / name).parent.mkdir()
        (root / name).write_text(content + " Ende" * 10 * name.endswith(".txt"))
    return f"pcc={root}"


def test_tokens_are_found_in_the_typed_text(tmp_path):
    (document,) = load_corpus(folder(tmp_path))["dev"]
    assert document.text.startswith("Kein Bus\n\nWir liefen, weil der Bus ausfiel. Es")
    assert [(r.type, r.level3, *texts(r)) for r in document.relations] == [
        ("Explicit", "Reason", "weil", "Wir liefen", "der Bus ausfiel"),
        ("EntRel", None, "", "Wir liefen, weil der Bus ausfiel", "Es regnete"),
    ]


def test_another_text_is_refused(tmp_path):
    with pytest.raises(DiscourseError, match="tokens differ"):
        load_corpus(folder(tmp_path, "Ganz anders."))


def test_the_real_potsdam_luna_and_open_genres(corpora):
    pcc, luna, genres = (load_corpus(name, corpora) for name in ("pcc", "luna", "gdtb-open"))
    assert [len(documents) for documents in pcc.splits.values()] == [142, 17, 17]
    assert sum(r.type == "Explicit" for d in pcc["test"] for r in d.relations) == 98
    assert [len(documents) for documents in luna.splits.values()] == [42, 6, 12]
    assert not any(" dila " in d.text for d in luna["dev"]) and " della " in luna["dev"][1].text
    assert (pcc["dev"][0].convention, luna["dev"][0].convention) == ("pcc", "luna")
    found = {document.id.split("_")[1] for document in genres["train"]}
    assert found == {"academic", "bio", "court", "interview", "news", "voyage"}
