"""How `fixtures/` was made. It runs against a checkout of the first release, and no later one:

    git worktree add ../first 21aa176
    PYTHONPATH=../first:../first/tests:tests python tests/released/make_fixtures.py

The fixtures stand for users' stored files, so they are never made again by newer code.
"""

import json
import os
import sys
from pathlib import Path

import torch
import yaml
from transformers import XLMRobertaConfig, XLMRobertaModel

from hf_discourse import Parser, load_corpus
from hf_discourse.training.recipe import read_recipe
from hf_discourse.training.run import train

import support
from released.command_line import describe_commands

TEXTS = [
    "The match was called off because the pitch was flooded.",
    "If it rains, then we stay at home. We left early. The roads were icy.",
    "Yağmur yağdığı için maç iptal edildi. Ama taraftarlar gitmedi.",
    "因为天气不好，所以我们没有出门。",
]
# Text, type, connective, Arg1, Arg2 and sense.
GOLD = [
    (0, "Explicit", ["because"], "The match was called off", "the pitch was flooded", "Cause"),
    (1, "Explicit", ["If", "then"], "we stay at home", "it rains", "Condition"),
    (1, "EntRel", [], "If it rains, then we stay at home", "We left early", None),
    (1, "Implicit", [], "We left early", "The roads were icy", "Cause"),
    (2, "Explicit", ["için"], "maç iptal edildi", "Yağmur yağdığı", "Cause"),
    (2, "Explicit", ["Ama"], TEXTS[2][:36], "taraftarlar gitmedi", "Concession"),
    (3, "Explicit", ["因为", "所以"], "我们没有出门", "天气不好", "Cause"),
]
RECIPE = {
    "encoder": "encoder",
    "corpora": ["gold.jsonl"],
    "window": 48,
    "head_width": 16,
    "max_steps": 200,
    "eval_strategy": "no",
    "save_strategy": "no",
    "logging_steps": 200,
    "per_device_train_batch_size": 4,
    "learning_rate": 4e-3,
    "head_learning_rate": 8e-3,
    "bf16": False,
    "use_cpu": True,
    "disable_tqdm": True,
    "threads": 1,
}
MODELS = {
    "format-1": {"lora": {"rank": 4, "alpha": 8}},
    "format-2": {"tagger": "bilstm"},
    "passages": {
        "unit": "passage",
        "heads": {"type": 1, "explicit_sense": 1, "implicit_sense": 1},
        "learning_rate": 2e-4,
        "head_learning_rate": 2e-3,
    },
}


def gold_records():
    for index, text in enumerate(TEXTS):

        def spans(*parts, text=text):
            return [[text.index(part), text.index(part) + len(part)] for part in parts]

        relations = [
            {
                "type": type,
                "connective": spans(*connective),
                "arg1": spans(arg1),
                "arg2": spans(arg2),
                "senses": [f"{'Comparison' if sense == 'Concession' else 'Contingency'}.{sense}"]
                * bool(sense),
            }
            for owner, type, connective, arg1, arg2, sense in GOLD
            if owner == index
        ]
        yield {"id": f"text-{index}", "text": text, "relations": relations}


def command(*words):
    result = support.run(sys.executable, "-m", "hf_discourse", *words)
    assert result.code == 0, result.err
    return result.out


def main():
    os.environ["PYTHONPATH"] = os.pathsep.join(str(Path(path).resolve()) for path in sys.path)
    folder = Path(__file__).resolve().with_name("fixtures")
    folder.mkdir()
    os.chdir(folder)
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in gold_records())
    Path("gold.jsonl").write_text("".join(lines), encoding="utf-8")

    support.sample_texts = lambda: TEXTS
    config = XLMRobertaConfig.from_pretrained(support.build_encoder(Path("encoder")))
    config.update({"hidden_size": 32, "intermediate_size": 32})
    torch.manual_seed(0)
    XLMRobertaModel(config).save_pretrained("encoder")
    for name, changes in MODELS.items():
        Path("new.yaml").write_text(yaml.safe_dump(RECIPE | changes | {"output_dir": name}))
        (train(read_recipe(Path("new.yaml"))) / "README.md").unlink()
    Path("new.yaml").unlink()

    parse = ("parse", "gold.jsonl", "--model", "format-1", "--backend", "torch-float32")
    command(*parse, "-o", "records.jsonl")
    command(*parse, "-o", "records.csv")
    command(*parse, "-o", "pipe", "--format", "pipe")
    command(*parse, "-o", "shards/")
    Path("shards/.lock").unlink(missing_ok=True)
    command("data", "export", "dataset", "--corpus", "gold.jsonl", "--license", "apache-2.0")

    def parsed(model):
        parser = Parser.from_pretrained(model, backend="torch-float32")
        return [document.to_dict() for document in parser.pipe(TEXTS)]

    score = ("evaluate", "--corpus", "gold.jsonl", "--split", "train", "--model", "format-1")
    expected = {
        "parses": {name: parsed(name) for name in ("format-1", "format-1/compact", "format-2")},
        "bundled": parsed(None),
        "passages": {text: Parser.from_pretrained("passages").classify(text) for text in TEXTS[:1]},
        "corpora": {
            name: [document.to_dict() for document in load_corpus(name)["train"]]
            for name in ("records.jsonl", "pipe", "shards", "dataset")
        },
        "evaluate": json.loads(command(*score, "--json")),
        "commands": describe_commands(),
    }
    Path("expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
