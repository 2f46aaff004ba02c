"""Train a model: accelerate launch recipes/multitask.py [RECIPE.yaml] [--key value ...]

A key is any key of a recipe, or any field of `TrainingArguments`. docs/training.md lists them.
With no recipe, a demonstration model is trained on the bundled sample.
"""

import shlex
import sys
from pathlib import Path

from hf_discourse import reported

DEMO = Path(__file__).with_name("demo.yaml")
NEXT_STEPS = """\
This is only a demonstration: a small encoder, and a few pages of model-labelled text. Try it:

    scripts/run hf-discourse parse --model {folder} --text "We stayed in because it was raining."

Then train a real model:

    scripts/run accelerate launch recipes/multitask.py recipes/open.yaml"""


def main(words: list[str]) -> None:
    if {"-h", "--help"}.intersection(words):
        print(__doc__)
        return
    from hf_discourse import read_recipe, train

    named = bool(words) and not words[0].startswith("--")
    recipe = read_recipe(Path(words[0]), words[1:]) if named else read_recipe(DEMO, words)
    folder = train(recipe)
    print(f"The finished model is in {folder}")
    if not named and [use.name for use in recipe.corpora] == ["sample"]:
        print(NEXT_STEPS.format(folder=shlex.quote(str(folder))))


if __name__ == "__main__":
    with reported():
        main(sys.argv[1:])
