import shlex
import shutil

import regex

from hf_discourse.formats.jsonl import read_documents
from hf_discourse.formats.tables.reading import read_table

from support import ROOT

TUTORIAL = (ROOT / "docs" / "study.md").read_text(encoding="utf-8")


def correct(page, target):
    page.keyboard.press("n")
    page.select_option("#type", "Hypophora")
    for box in page.locator(".checked").all():
        box.evaluate("box => box.click()")
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(target / download.value.suggested_filename)


def test_every_command_runs_in_order(cli, checkpoint, open_page, tmp_path, monkeypatch):
    """A tiny model stands in for the bundled one."""
    shutil.copy(ROOT / "docs" / "essays.xlsx", tmp_path)
    monkeypatch.chdir(tmp_path)
    printed, everything = {}, ""
    for command in regex.findall(r"(?m)^hf-discourse (.*)", TUTORIAL):
        name, *words = shlex.split(command)
        if name in ("parse", "finetune") and "--model" not in words:
            words += ["--model", checkpoint]
        result = cli(name, *words, *["--backend", "torch-float32"] * (name == "parse"))
        assert result.code == 0, (command, result.err)
        printed.setdefault(name, result.out + result.err)
        everything += result.out
        if name == "view":
            correct(open_page(tmp_path / "correct.html"), tmp_path)

    shown = regex.search(r"```text\n(.*)", TUTORIAL)[1]
    assert printed["count"].split()[: len(shown.split())] == shown.split()
    totals = [row for _, row in read_table(tmp_path / "rates.xlsx") if row["connective"] == "(all)"]
    assert [(row["level"], row["length"]) for row in totals] == [("A2", 238), ("C1", 287)]
    assert all(row["corrected_low"] < row["corrected_high"] for row in totals)
    corrected = read_documents(tmp_path / "corrected.jsonl")
    assert {document.meta["origin"] for document in corrected} == {"model-written"}
    checked = len(corrected)
    assert f"sample of {checked} passages" in everything and 10 <= checked <= 14
    assert f"compared: {checked}." in printed["compare"]
    assert "Disagreements: 1" in printed["compare"] and "holding out" in printed["finetune"]
    assert len(list(read_table(tmp_path / "indices.xlsx"))) == 20
    assert len(read_documents(tmp_path / "parsed-again.jsonl")) == 20
