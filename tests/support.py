"""What the tests share: a tiny encoder, small files, and ways to run things."""

import json
import math
import os
import socket
import subprocess
import sys
import threading
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import ThreadingHTTPServer
from pathlib import Path

import regex
import torch
import yaml
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors
from transformers import PreTrainedTokenizerFast, XLMRobertaConfig, XLMRobertaModel

from hf_discourse import Parser, load_corpus
from hf_discourse.training.recipe import read_recipe
from hf_discourse.training.run import train

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
CORPORA = Path(os.environ.get("HF_DISCOURSE_TEST_CORPORA", ROOT.parent / "shared" / "corpora"))
BECAUSE = "The match was called off because the pitch was flooded."
TURKISH = "Yağmur yağdığı için maç iptal edildi. Ama taraftarlar gitmedi."
STEPWISE = {"eval_strategy": "steps", "eval_steps": 4, "save_strategy": "steps", "logging_steps": 2}
GOLD = load_corpus("sample")["train"]
LINES = [" ".join(line.split()) for line in GOLD[0].text.split("\n\n")]
NO_PACKAGE = "import sys; sys.modules['hf_discourse'] = None\n"


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, *words):
        """Asserts one error line that holds the words, and a failing status."""
        errors = [line for line in self.err.splitlines() if line.startswith("error: ")]
        assert self.code == 1 and len(errors) == 1 and "Traceback" not in self.err, self
        for word in words:
            assert str(word) in errors[0]


def run(*words, env=None, cwd=None, stdin=""):
    done = subprocess.run(
        list(map(str, words)),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **(env or {})},
        cwd=cwd,
        timeout=600,
    )
    return Result(done.returncode, done.stdout, done.stderr)


def python(code, *words, **options):
    result = run(sys.executable, "-c", code, *words, **options)
    assert result.code == 0, result.err
    return result


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def two_processes():
    address = ("--main_process_ip", "127.0.0.1", "--main_process_port", free_port())
    return (BIN / "accelerate", "launch", "--multi_gpu", "--num_processes", 2, *address)


@contextmanager
def serving(handler):
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    server.url = f"http://127.0.0.1:{server.server_port}"
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


def sample_texts():
    return [document.text for document in GOLD]


def build_encoder(folder):
    """A random XLM-R whose pieces, like the real one's, straddle Chinese words."""
    text = " ".join(sample_texts())
    words = Counter("▁" + word for word in regex.findall(r"\p{Latin}+", text))
    pieces = (
        words + Counter(regex.findall(r"\p{Han}{2}", text)) + Counter(regex.sub(r"\s", "▁", text))
    )
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    vocabulary = [(token, 0.0) for token in special]
    vocabulary += [(piece, math.log(count) - 20) for piece, count in sorted(pieces.items())]
    tokenizer = Tokenizer(models.Unigram(vocabulary, unk_id=3))
    tokenizer.normalizer = normalizers.NFKC()
    steps = [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    tokenizer.pre_tokenizer, tokenizer.decoder = (
        pre_tokenizers.Sequence(steps),
        decoders.Metaspace(),
    )
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0), False)
    names = ("bos_token", "pad_token", "eos_token", "unk_token", "mask_token")
    PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, model_max_length=256, **dict(zip(names, special, strict=True))
    ).save_pretrained(folder)
    torch.manual_seed(0)
    config = XLMRobertaConfig(
        vocab_size=len(vocabulary),
        hidden_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=128,
        max_position_embeddings=258,
    )
    XLMRobertaModel(config).save_pretrained(folder)
    return folder


def tiny_recipe(encoder, folder, **changes):
    values = {
        "encoder": str(encoder),
        "corpora": ["sample"],
        "window": 64,
        "head_width": 32,
        "output_dir": str(folder),
        "max_steps": 6,
        "eval_strategy": "no",
        "save_strategy": "no",
        "per_device_train_batch_size": 2,
        "learning_rate": 2e-3,
        "head_learning_rate": 4e-3,
        "bf16": False,
        "use_cpu": True,
        "disable_tqdm": True,
        "threads": 1,
    }
    path = folder.with_name(f"{folder.name}.yaml")
    path.write_text(yaml.safe_dump(values | changes), encoding="utf-8")
    return path


def train_tiny(encoder, folder, **changes):
    return train(read_recipe(tiny_recipe(encoder, folder, **changes)))


def states(folder, backend):
    model = Parser.from_pretrained(folder, backend=backend, device="cpu").engine.model
    pieces = model.cutter(BECAUSE)
    read = model.read([(pieces, model.windows(pieces)[0])], [0])
    return torch.from_numpy(read.ask("states", {})["standardised"])


def analysis(document):
    """A parse without its offsets, spacing or Unicode form."""

    def letters(text):
        return "".join(filter(str.isalnum, normalizers.NFC().normalize_str(text)))

    return [
        (r.type, r.senses, *map(letters, (r.connective_text, r.arg1_text, r.arg2_text)))
        for r in document.relations
    ]


def pipe_row(type, connective="", arg1="", arg2="", sense="", verdict=""):
    fields = [""] * 34
    fields[0], fields[1], fields[8], fields[14], fields[20] = type, connective, sense, arg1, arg2
    fields[27] = verdict
    return "|".join(fields) + "\n"


def write_pair(folder, text, rows, name="a.txt", encoding="utf-8"):
    for part, content in (("raw", text), ("ann", rows)):
        path = folder / part / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding))
    return folder


def token_file(documents, old=False):
    """`documents` maps ids to tokens, where `word/B` and `word/I` are tagged."""
    tags = {"B": "Conn=B-conn", "I": "Conn=I-conn", "": "Conn=O"}
    if old:
        tags = {"B": "Seg=B-Conn", "I": "Seg=I-Conn", "": "_"}
    lines = []
    for id, tokens in documents.items():
        lines.append(f"# newdoc id = {id}")
        for number, token in enumerate(tokens.split(), start=1):
            form, _, tag = token.partition("/")
            lines.append("\t".join([str(number), form, *"_" * 7, tags[tag]]))
        lines.append("")
    return "\n".join(lines) + "\n"


def rels_file(rows, old=False):
    """Rows are (document, unit 1, unit 2, direction, type, sense, label)."""
    header = "doc unit1_toks unit2_toks unit1_txt unit2_txt u1_raw u2_raw s1_toks s2_toks "
    header += "unit1_sent unit2_sent dir rel_type orig_label label"
    table = [header.split(), *([*row[:3], *['a "b'] * 8, *row[3:]] for row in rows)]
    kept = [i for i in range(15) if not (old and i in (5, 6, 12))]
    return "".join("\t".join(line[i] for i in kept) + "\n" for line in table)


def write(path, lines, end="\n"):
    path.write_bytes("".join(line + end for line in lines).encode())
    return path


def texts(relation):
    return relation.connective_text, relation.arg1_text, relation.arg2_text


def only_document(folder, **options):
    (document,) = load_corpus(folder, **options)["train"]
    return document


def random_text(rng):
    words = [
        *" ".join(sample_texts()).split()[::7],
        "<s>",
        "👍",
        "e\u0301",
        "İ",
        "\u200b",
        "…",
        "ﬁ",
    ]
    gaps = [" "] * 8 + ["", ". ", "\r\n", "\n\n", "，"]
    return "".join(rng.choice(words) + rng.choice(gaps) for _ in range(rng.choice([1, 5, 40, 200])))


def recipe_of(encoder, folder, **changes):
    return read_recipe(tiny_recipe(encoder, folder / "run", **changes))


def own_corpus(folder, documents, dev=()):
    folder.mkdir()
    for split, chosen in (("train", documents), ("dev", dev)):
        if chosen:
            lines = (json.dumps(document.to_dict()) + "\n" for document in chosen)
            (folder / f"{split}.jsonl").write_text("".join(lines))
    return str(folder)
