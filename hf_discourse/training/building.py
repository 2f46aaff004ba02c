"""A new model, shaped by the recipe and by the labels that its corpora hold."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import regex
import torch
from torch import nn
from transformers.pytorch_utils import Conv1D

from hf_discourse.core.document import TYPES, Document
from hf_discourse.core.senses import DIRECTIONS, LEVEL1, LEVEL2, level1
from hf_discourse.errors import DiscourseError
from hf_discourse.modeling.encoders import load_encoder
from hf_discourse.modeling.lora import add_lora
from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.storage.fetching import find_encoder
from hf_discourse.storage.model_settings import DEFAULT_CONVENTION, HEADS, Settings
from hf_discourse.training.continuing import EarlierRun
from hf_discourse.training.examples import sense_head
from hf_discourse.training.frozen import FrozenLayers
from hf_discourse.training.mixture import Mixture, collate
from hf_discourse.training.recipe import Recipe
from hf_discourse.training.teacher import Teacher
from hf_discourse.training.vocabulary import quantise_vocabulary

_WINDOWS_TO_STANDARDISE = {"window": 24, "sentence": 48, "passage": 96}


def count_labels(corpora: Sequence[tuple[list[Document], float]]) -> dict[str, Counter[str]]:
    """For each head and for level 3, how often an epoch teaches it each label."""
    counts: dict[str, Any] = {head: Counter() for head in (*HEADS, "direction")}
    for documents, weight in corpora:
        for layers, relation in ((d.layers, r) for d in documents for r in d.all_relations):
            if "connectives" in layers and relation.connective:
                counts["connective"]["any"] += weight
            if not (relation.arg1 and relation.arg2):
                if relation.connective and relation.arg2 and relation.senses and "senses" in layers:
                    counts["explicit_sense"][relation.senses[0]] += weight
                    counts["direction"][relation.level3] += weight
                continue
            if "sites" in layers and not relation.connective:
                counts["site"]["any"] += weight
            if "arguments" in layers:
                counts["argument"]["any"] += weight
            if "types" in layers and relation.type:
                counts["type"][relation.type] += weight
            if "senses" in layers and (head := sense_head(relation)):
                counts[head][relation.senses[0]] += weight
                counts["direction"][relation.level3] += weight
    return counts


def build_model(
    recipe: Recipe,
    counts: dict[str, Counter[str]],
    bf16: bool,
    teacher: Teacher | None = None,
    refits: bool = False,
) -> DiscourseModel:
    """If the run `refits` the linear implicit head at its end, an earlier one is dropped."""
    heads = [head for head in HEADS if head in recipe.heads and counts[head]]
    if not (heads or teacher):
        raise DiscourseError(f"the corpora have no labels for {', '.join(recipe.heads)}")
    earlier = EarlierRun(recipe.init_from) if recipe.init_from else None
    inherited = earlier.settings(recipe) if earlier else None
    revision = inherited.base_revision if inherited else recipe.encoder_revision
    layers = inherited.base_layers if inherited else recipe.encoder_layers
    folder = (earlier and earlier.packed) or find_encoder(recipe.encoder, revision)
    stock, tokenizer = load_encoder(str(folder), layers=layers)
    if recipe.window > tokenizer.model_max_length:
        raise DiscourseError(
            f"window is {recipe.window}, but {recipe.encoder} holds {tokenizer.model_max_length}"
        )
    # A level-1 sense is a label of its own only where no corpus says more about it.
    seen = counts["explicit_sense"] + counts["implicit_sense"]
    senses = [sense for sense in LEVEL2 if seen[sense]]
    senses += [top for top in LEVEL1 if seen[top] and top not in map(level1, senses)]
    if inherited and {"explicit_sense", "implicit_sense"}.intersection(inherited.heads):
        unknown = set(map(level1, senses)) - set(map(level1, inherited.senses))
        if unknown:
            raise DiscourseError(
                f"init_from: {recipe.init_from} has no label for {', '.join(sorted(unknown))}; "
                "train without init_from"
            )
    # A snapshot is named after its commit, which a branch may leave behind.
    commit = None if Path(recipe.encoder).expanduser().is_dir() else folder.name
    if teacher and not earlier:
        inherited = teacher.student_settings(recipe, tokenizer, commit)
    settings = inherited or Settings(
        base_model=recipe.encoder,
        base_revision=commit,
        base_layers=layers,
        reads_head=hasattr(stock, "head"),
        heads=heads,
        senses=senses,
        window=recipe.window,
        width=recipe.head_width,
        decoding=recipe.decoding,
        tagger=recipe.tagger,
        unit=recipe.unit,
        altlex=recipe.altlex,
        conventions=recipe.conventions or [DEFAULT_CONVENTION],
    )
    if refits:
        settings.linear_share, settings.linear_layer = 0, None
    model = DiscourseModel(stock, tokenizer, settings)
    _choose_trained_weights(stock, recipe, bf16)
    if recipe.packed:
        model.vocabulary = quantise_vocabulary(stock, folder)
    if earlier:
        earlier.restore(model)
    _set_priors(model, counts, keep_known=earlier is not None)
    if bf16 and not torch.cuda.is_available():  # the fused kernel's backward pass is slower there
        stock.set_attn_implementation("eager")
    if not recipe.encoder_dropout:
        for module in stock.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0
    if recipe.reuse_frozen and recipe.frozen_layers:
        model.shortcut = FrozenLayers(
            model, recipe.frozen_layers, (folder, bf16, bool(recipe.lora))
        )
    return model


def _set_priors(model: DiscourseModel, counts: dict[str, Counter[str]], keep_known: bool) -> None:
    """An earlier run's weights rely on its counts, but a class that it never met needs one."""
    heads, senses = model.settings.heads, model.settings.senses
    priors: list[tuple[Any, torch.Tensor]] = [
        (model.heads.direction, torch.tensor([counts["direction"][way] for way in DIRECTIONS]))
    ]
    if "type" in heads:
        priors.append((model.heads.relation_type, torch.tensor([counts["type"][t] for t in TYPES])))
    for head in {"explicit_sense", "implicit_sense"}.intersection(heads):
        priors.append((getattr(model.heads, head), _sense_counts(counts[head], senses)))
    for classifier, met in priors:
        known = (classifier.counts > 0) & keep_known
        classifier.counts.copy_(torch.where(known, classifier.counts, met))


def _sense_counts(counts: Counter[str], senses: list[str]) -> torch.Tensor:
    """A label that stops at level 1 is shared among the senses under it."""
    siblings = Counter(map(level1, senses))
    shares = [
        counts[sense] + (sense in LEVEL2) * counts[level1(sense)] / siblings[level1(sense)]
        for sense in senses
    ]
    return torch.tensor(shares)


def _choose_trained_weights(stock: Any, recipe: Recipe, bf16: bool) -> None:
    def is_trained(name: str) -> bool:
        layer = regex.search(r"(?:^|\.)([0-9]+)\.", name)
        return recipe.frozen_layers is None or bool(layer and int(layer[1]) >= recipe.frozen_layers)

    encoder = stock.base_model
    stock.requires_grad_(False)
    if recipe.lora is None:
        for name, parameter in encoder.named_parameters():
            parameter.requires_grad_(is_trained(name))
        return
    linear = {n: m for n, m in encoder.named_modules() if isinstance(m, nn.Linear | Conv1D)}
    targets = [name for name in linear if is_trained(name)]
    if not targets:
        raise DiscourseError(f"frozen_layers is {recipe.frozen_layers}, which leaves LoRA no layer")
    add_lora(encoder, targets, recipe.lora.rank, recipe.lora.alpha)
    if bf16:  # or autocast would convert the frozen weights anew at every step
        for module in linear.values():
            module.to(torch.bfloat16)


@torch.no_grad()
def standardise(model: DiscourseModel, mixture: Mixture) -> None:
    """Measure the untrained encoder's states, which the heads read standardised."""
    model.eval()
    states = []
    # A passage gives only the state of its first piece, and a sentence only a few.
    unit = model.settings.unit
    for index in range(0, len(mixture), max(1, len(mixture) // _WINDOWS_TO_STANDARDISE[unit])):
        batch = collate(model, [mixture[index]])
        ids, mask = (batch[key].to(model.device) for key in ("input_ids", "attention_mask"))
        states.append(model.encode(ids, mask)[0][0, : 1 if unit == "passage" else None].float())
    deviation, mean = torch.std_mean(torch.cat(states), dim=0, correction=0)
    model.heads.mean.copy_(mean)
    model.heads.deviation.copy_(deviation.clamp(min=1e-3))
