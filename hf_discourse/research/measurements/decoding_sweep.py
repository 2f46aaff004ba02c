"""Dev scores for values of a recipe's `decoding` keys, encoding each window only once."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from hf_discourse.corpora.loading import load_corpus
from hf_discourse.evaluation.figures import headline
from hf_discourse.modeling.model import HeadedEncoder, Inputs
from hf_discourse.parsing.parser import Parser
from hf_discourse.parsing.scoring import score_parser

VALUES = {
    "site_threshold": (0.2, 0.3, 0.4, 0.5, 0.6),
    "type_balance": (0.0, 0.25, 0.5, 0.75, 1.0),
    "sense_balance": (0.0, 0.3, 0.6, 1.0),
}


class Remembering(HeadedEncoder):
    def __init__(self, model: HeadedEncoder) -> None:
        super().__init__(model.cutter, model.settings, len(model.heads.mean))
        self.heads, self._model = model.heads, model
        self._states: dict[tuple[int, ...], Tensor] = {}

    def encode_batches(self, batches: Iterable[Inputs]) -> Iterator[tuple[Inputs, Tensor]]:
        for inputs in batches:
            pairs = zip(inputs["input_ids"], inputs["attention_mask"].bool(), strict=True)
            keys = [tuple(ids[mask].tolist()) for ids, mask in pairs]
            if not all(key in self._states for key in keys):
                _, states = next(self._model.encode_batches([inputs]))
                self._states |= {k: row[: len(k)] for k, row in zip(keys, states, strict=True)}
            yield inputs, pad_sequence([self._states[key] for key in keys], batch_first=True)


def sweep(run: str, data_dir: Path | None) -> Iterator[str]:
    model = Remembering(Parser.from_pretrained(run, backend="torch", device="cpu")._model)
    dev = {name: load_corpus(name, data_dir)["dev"] for name in ("gdtb", "chinese-ted")}
    saved = model.settings.decoding
    for key, values in VALUES.items():
        for value in values:
            model.settings.decoding = saved.model_copy(update={key: value})
            for name, documents in dev.items():
                figures = headline(score_parser(Parser(model), documents))
                shown = " ".join(f"{k} {100 * v:.1f}" for k, v in figures.items())
                yield f"{key} {value} {name} {shown}"
