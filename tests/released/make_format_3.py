"""How `fixtures/55dd95c` was made. It runs against a checkout of that release, and no later one:

git worktree add ../second 55dd95c
PYTHONPATH=../second:../second/tests python tests/released/make_format_3.py
"""

import json
import os
import shutil
from pathlib import Path

import yaml
from playwright.sync_api import sync_playwright

from hf_discourse import Parser
from hf_discourse.formats.html import render
from hf_discourse.training.recipe import read_recipe
from hf_discourse.training.run import train

from released.make_fixtures import RECIPE, TEXTS

MODEL = {"lora": {"rank": 4}, "conventions": ["bank", "gdtb"], "refit_penalty": 0.01}


def correct_in_the_page(documents, target):
    """Gives the first relation another sense, and marks its document as checked."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        (path := Path("page.html")).write_text(render(documents), encoding="utf-8")
        page.goto(path.resolve().as_uri())
        for key in ("x", "n", "s", "ArrowDown", "Enter"):
            page.keyboard.press(key)
        with page.expect_download() as download:
            page.keyboard.press("Control+s")
        download.value.save_as(target)
        path.unlink()


def main():
    os.chdir(Path(__file__).resolve().with_name("fixtures"))
    (recipe := Path("new.yaml")).write_text(
        yaml.safe_dump(RECIPE | MODEL | {"output_dir": "55dd95c/format-3"})
    )
    (train(read_recipe(recipe)) / "README.md").unlink()
    recipe.unlink()
    documents = list(
        Parser.from_pretrained("55dd95c/format-3", backend="torch-float32").pipe(TEXTS)
    )
    parses = json.dumps([document.to_dict() for document in documents], ensure_ascii=False)
    Path("55dd95c/parses.json").write_text(parses + "\n", encoding="utf-8")
    correct_in_the_page(documents, "55dd95c/corrected.jsonl")


if __name__ == "__main__":
    main()
