"""Loading a pretrained encoder as a stock token-classification model."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import (
    AutoConfig,
    AutoModelForTokenClassification,
    AutoTokenizer,
    PreTrainedTokenizerFast,
)
from transformers.initialization import no_init_weights
from transformers.utils import logging

from hf_discourse.errors import DiscourseError, first_line
from hf_discourse.storage.fetching import find_encoder, has_tokenizer
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import PACKED_CONFIG
from hf_discourse.storage.model_settings import TAGS
from hf_discourse.storage.packed import (
    WORD_EMBEDDINGS,
    is_packed,
    read_layers,
    read_tokenizer,
    read_vocabulary,
)
from hf_discourse.text.pieces import part_unspaced_words

_LONGEST_INPUT = 512


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Hide load reports and bars: we check the weights ourselves, and reading them is quick."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda make, args, kw: make(*args, **{**kw, "disable": True}))
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)


def longest_input(config: Any) -> int:
    """In pieces. RoBERTa counts positions from after its padding id."""
    unused = config.pad_token_id + 1 if "roberta" in config.model_type else 0
    return min(getattr(config, "max_position_embeddings", _LONGEST_INPUT) - unused, _LONGEST_INPUT)


def load_encoder(
    name: str, revision: str | None = None, layers: int | None = None
) -> tuple[Any, Any]:
    """A pretrained encoder, or its lowest `layers`, under a new tagger; and its tokenizer."""
    folder = find_encoder(name, revision)
    if is_packed(folder):
        return _load_packed(folder)
    stock, tokenizer = load_stock(folder, new_tagger=True, layers=layers)
    part_unspaced_words(tokenizer.backend_tokenizer)
    special = {key: str(token) for key, token in tokenizer.special_tokens_map.items()}
    special.setdefault("pad_token", tokenizer.eos_token)
    return stock, _generic(tokenizer.backend_tokenizer, tokenizer.model_max_length, special)


def _generic(tokenizer: Tokenizer, longest: int, special: dict[str, str]) -> Any:
    """The encoder's own tokenizer class would drop the Han rule when it is loaded again."""
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        model_max_length=min(longest, _LONGEST_INPUT),
        model_input_names=["input_ids", "attention_mask"],
        **special,
    )


def _load_packed(folder: Path) -> tuple[Any, Any]:
    described = read_json(folder / PACKED_CONFIG)
    config = AutoConfig.for_model(**described["config"])
    with no_init_weights():
        stock = AutoModelForTokenClassification.from_config(config, dtype=torch.float32)
    stock.classifier.reset_parameters()
    weights = read_layers(folder) | {WORD_EMBEDDINGS: read_vocabulary(folder).table()}
    tensors = {name: torch.from_numpy(array) for name, array in weights.items()}
    stock.base_model.load_state_dict(tensors, assign=True)
    tokenizer = Tokenizer.from_str(read_tokenizer(folder))
    return stock.eval(), _generic(tokenizer, longest_input(config), described["special_tokens"])


def load_stock(
    folder: Path, new_tagger: bool = False, layers: int | None = None
) -> tuple[Any, Any]:
    if not has_tokenizer(folder):  # `transformers` might make one up, with no vocabulary
        raise DiscourseError(f"{folder}: its tokenizer files are missing")
    try:
        with quiet_transformers():
            config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
            if layers:
                if layers > (depth := config.num_hidden_layers):
                    raise ValueError(f"encoder_layers is {layers}, but it has {depth}")
                config.num_hidden_layers = layers
            config.id2label = dict(enumerate(TAGS))
            config.label2id = {tag: index for index, tag in enumerate(TAGS)}
            tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            stock, report = AutoModelForTokenClassification.from_pretrained(
                folder,
                config=config,
                dtype=torch.float32,
                use_safetensors=True,
                trust_remote_code=False,
                ignore_mismatched_sizes=new_tagger,
                output_loading_info=True,
            )
    except Exception as error:  # each library has its own errors for a damaged file
        raise DiscourseError(f"{folder}: cannot be loaded: {first_line(error)}") from error
    absent = [*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])]
    if lost := [key for key in absent if not (new_tagger and key.startswith("classifier."))]:
        raise DiscourseError(f"{folder}: its weights lack {min(lost)}")
    stock.config.tokenizer_class = None
    return stock.eval(), tokenizer
