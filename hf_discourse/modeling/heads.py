"""Everything that reads the encoder's states."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from torchcrf import CRF

from hf_discourse.errors import DiscourseError
from hf_discourse.modeling.arguments import Anchors, ArgumentHead
from hf_discourse.modeling.distances import paragraph_ends
from hf_discourse.modeling.relations import (
    DirectionHead,
    RelationPooler,
    SenseHead,
    TypeHead,
    summarise,
)
from hf_discourse.runtime.runnable import FORBIDDEN
from hf_discourse.storage.model_files import HEADS_FILE
from hf_discourse.storage.model_settings import BEGIN_TAG, SENSE_TAGS, TAGS, Settings
from hf_discourse.storage.older_models import upgraded_weights
from hf_discourse.storage.weights import Weights, read_arrays
from hf_discourse.text.pieces import Cue

_RECURRENT = {"bilstm": nn.LSTM, "bigru": nn.GRU}
_RECURRENT_WIDTH = 64
_TAGGER_SHARE = 0.2  # so that what corpora agree on is learnt by the layer that they share
_CUE_GAIN = 4  # for a rare cue that starts from zero


@dataclass(frozen=True)
class Reading:
    """A batch of windows, read once for all heads. Tensors are (batch, length, ...)."""

    states: Tensor
    tags: Tensor
    features: Tensor
    cues: Tensor
    mask: Tensor
    conventions: Tensor
    """(batch,) an index into the model's conventions."""
    middle: Tensor
    """The encoder's own states at the layer that the linear implicit head reads."""


class Neighbourhood(nn.Module):
    """Each piece with its cues and its two neighbours, since a boundary lies between pieces."""

    def __init__(self, encoder_width: int, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(encoder_width, width)
        self.cues = nn.Linear(len(Cue), width, bias=False)
        self.paragraph_end = nn.Parameter(torch.zeros(width))
        self.mix = nn.Linear(3 * width, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, states: Tensor, cues: Tensor, mask: Tensor, told: Tensor) -> Tensor:
        told = told + _CUE_GAIN * paragraph_ends(cues)[..., None] * self.paragraph_end
        own = gelu(self.project(states) + self.cues(cues.float()) + told) * mask[..., None]
        padded = nn.functional.pad(own, (0, 0, 1, 1))
        mixed = self.mix(torch.cat([padded[:, :-2], own, padded[:, 2:]], dim=-1))
        return self.norm(own + gelu(mixed))


class Recurrent(nn.Module):
    """Two bidirectional layers, which never read the padding."""

    def __init__(self, kind: str, encoder_width: int) -> None:
        super().__init__()
        self.layers = _RECURRENT[kind](
            encoder_width, _RECURRENT_WIDTH, num_layers=2, bidirectional=True, batch_first=True
        )

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        if len(states) == 1:  # which has no padding, and can be traced
            return self.layers(states)[0]
        lengths = mask.sum(dim=1).cpu()
        packed = pack_padded_sequence(states, lengths, batch_first=True, enforce_sorted=False)
        return pad_packed_sequence(self.layers(packed)[0], True, total_length=mask.shape[1])[0]


class Conventions(nn.Module):
    """How each convention departs from the first, whose own vectors stay at zero."""

    def __init__(self, count: int, encoder_width: int, width: int, pooled: int) -> None:
        super().__init__()
        self.tagger = nn.Embedding(count, len(TAGS) * (encoder_width + 1), padding_idx=0)
        self.pieces = nn.Embedding(count, width, padding_idx=0)
        self.relations = nn.Embedding(count, pooled, padding_idx=0)
        for parameter in self.parameters():
            nn.init.zeros_(parameter)

    def tags(self, states: Tensor, conventions: Tensor) -> Tensor:
        layers = self.tagger(conventions).unflatten(1, (-1, len(TAGS)))
        return _TAGGER_SHARE * states @ layers[:, 1:] + layers[:, :1]


class Heads(nn.Module):
    """Only the heads that `settings.heads` names exist. They always run in float32."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, encoder_width: int, settings: Settings) -> None:
        super().__init__()
        self.names = frozenset(settings.heads)
        self.linear_share = settings.linear_share
        self.tagger, self.reads_passages = settings.tagger, settings.unit == "passage"
        width = settings.width
        # A few of XLM-R's dimensions dwarf the rest; heads learn far faster once they do not.
        self.register_buffer("mean", torch.zeros(encoder_width))
        self.register_buffer("deviation", torch.ones(encoder_width))
        self.dropout = nn.Dropout(0.1)
        if "connective" in self.names:
            self._add_tagger(encoder_width, settings.altlex)
        if self.names & {"site", "argument"}:
            self.neighbourhood = Neighbourhood(encoder_width, width)
        if "site" in self.names:
            self.site = nn.Linear(width, 1)
            nn.init.constant_(self.site.bias, -3.5)
        if "argument" in self.names:
            self.argument = ArgumentHead(width)
        pooled = encoder_width if self.reads_passages else 2 * width
        if self.names & {"type", "explicit_sense", "implicit_sense"} and not self.reads_passages:
            self.pooler = RelationPooler(encoder_width, width)
        if "type" in self.names:
            self.relation_type = TypeHead(pooled)
        if "explicit_sense" in self.names:
            self.explicit_sense = SenseHead(pooled, settings.senses)
        if "implicit_sense" in self.names:
            self.implicit_sense = SenseHead(pooled, settings.senses)
        if self.linear_share:
            self.implicit_linear = SenseHead(4 * encoder_width, settings.senses)
        self.conventions = Conventions(len(settings.conventions), encoder_width, width, pooled)
        self.tags_seen = nn.Linear(len(TAGS), width, bias=False)
        self.stays_inside = nn.Linear(2 * width, 1)
        self.inside_bias = nn.Parameter(torch.zeros(len(BEGIN_TAG)))
        self.arg2_first = nn.Parameter(torch.zeros(pooled))
        self.direction = DirectionHead(pooled)
        self.sense_tags = nn.Linear(encoder_width, len(SENSE_TAGS))
        nn.init.normal_(self.sense_tags.weight, std=0.005)
        self.sense_tags.bias.data = torch.tensor([3.0] + [-2.0] * (len(SENSE_TAGS) - 1))

    def _add_tagger(self, encoder_width: int, altlex: bool) -> None:
        if self.tagger in _RECURRENT:
            self.recurrent = Recurrent(self.tagger, encoder_width)
            self.connective = nn.Linear(2 * _RECURRENT_WIDTH, len(TAGS))
        else:
            self.connective = nn.Linear(encoder_width, len(TAGS))
            nn.init.normal_(self.connective.weight, std=0.005)
        self.connective.bias.data = torch.tensor([3.0, -0.5, -1.5, -2.5, -2.5])
        if not altlex:
            self.connective.bias.data[BEGIN_TAG["AltLex"] :] = FORBIDDEN
        if self.tagger == "crf":
            self.crf = _bio_crf()

    def load(self, folder: Path) -> None:
        stored = read_arrays(folder / HEADS_FILE)
        shapes = {name: tuple(tensor.shape) for name, tensor in self.state_dict().items()}
        try:
            self.load_state_dict(as_tensors(upgraded_weights(stored, shapes)))
        except (RuntimeError, KeyError):
            raise DiscourseError(f"{folder / HEADS_FILE}: belongs to another model") from None

    def read(
        self,
        hidden: Tensor,
        middle: Tensor,
        cues: Tensor,
        attention_mask: Tensor,
        conventions: Tensor,
    ) -> Reading:
        mask = attention_mask.bool()
        states = self.dropout((hidden.float() - self.mean) / self.deviation)
        tags = self.conventions.tags(states, conventions)
        if "connective" in self.names:
            is_recurrent = self.tagger in _RECURRENT
            tags = tags + self.connective(self.recurrent(states, mask) if is_recurrent else states)
        features = states
        if self.names & {"site", "argument"}:
            # Sites and arguments see the connectives, so that a gap does not get two relations.
            told = self.tags_seen(tags.detach().softmax(dim=-1))
            told = told + self.conventions.pieces(conventions)[:, None]
            features = self.neighbourhood(states, cues, mask, told)
        return Reading(states, tags, features, cues, mask, conventions, middle.float())

    def inside_logits(self, reading: Reading, anchors: Anchors, is_altlex: Tensor) -> Tensor:
        """Whether each connective stays inside its Arg2, as a converb does."""
        ends = [reading.features[anchors.rows, end] for end in (anchors.first, anchors.last)]
        own = self.stays_inside(torch.cat(ends, dim=-1)).squeeze(-1)
        return own + self.inside_bias[is_altlex.long()]

    def pool(
        self, reading: Reading, rows: Tensor, pointers: Tensor, connective: Tensor
    ) -> tuple[Tensor, Tensor]:
        if self.reads_passages:
            return reading.states[rows, 0], reading.states[rows, 0]
        words = reading.cues[..., Cue.WORD]
        told = self.conventions.relations(reading.conventions[rows])
        told = told + self.arg2_first * (pointers[:, 2:3] < pointers[:, 1:2])
        return self.pooler(reading.states, reading.tags, words, rows, pointers, connective, told)

    def implicit_scores(
        self, reading: Reading, rows: Tensor, pointers: Tensor, pooled: Tensor
    ) -> Tensor:
        """Log-probabilities: the joint head's, in a geometric mean with the linear head's."""
        joint = self.implicit_sense(pooled)
        if not self.linear_share:
            return joint
        linear = self.implicit_linear(summarise(reading.middle, rows, pointers))
        return (joint + self.linear_share * (linear - joint)).log_softmax(dim=-1)

    def stock_classifier(self, senses: bool = False) -> dict[str, Tensor]:
        """A tagging layer with the standardisation folded in, for the stock model."""
        layer = self.sense_tags if senses else self.connective
        weight = layer.weight / self.deviation
        return {"weight": weight, "bias": layer.bias - weight @ self.mean}


def as_tensors(arrays: Weights) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def _bio_crf() -> CRF:
    crf = CRF(len(TAGS), batch_first=True)
    with torch.no_grad():
        for parameter in crf.parameters():
            parameter.zero_()
        for index, tag in enumerate(TAGS):
            if tag.startswith("I-"):
                crf.start_transitions[index] = FORBIDDEN
                crf.transitions[[other[2:] != tag[2:] for other in TAGS], index] = FORBIDDEN
    return crf
