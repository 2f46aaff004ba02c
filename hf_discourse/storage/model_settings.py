"""What a checkpoint's `config.json` holds under `discourse`."""

from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from hf_discourse.core.senses import LEVEL1
from hf_discourse.errors import DiscourseError
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import COMPACT_CONFIG, CONFIG, HEADS_FILE
from hf_discourse.storage.older_models import upgraded_settings

FORMAT_VERSION = 4
DEFAULT_CONVENTION = "default"
TAGS = ("O", "B-CONN", "I-CONN", "B-ALTLEX", "I-ALTLEX")
SENSE_TAGS = ("O", *(f"{edge}-{sense}" for sense in LEVEL1 for edge in "BI"))
BEGIN_TAG = {"Explicit": 1, "AltLex": 3}

Head = Literal["connective", "site", "argument", "type", "explicit_sense", "implicit_sense"]
HEADS: tuple[Head, ...] = get_args(Head)
LABEL_HEADS: tuple[Head, ...] = ("type", "explicit_sense", "implicit_sense")
Tagger = Literal["crf", "linear", "bilstm", "bigru"]
Unit = Literal["window", "sentence", "passage"]


class Decoding(BaseModel):
    model_config = ConfigDict(extra="forbid")

    site_threshold: float = Field(default=0.4, gt=0, lt=1)
    """The probability above which a relation with no connective is reported."""
    type_balance: float = Field(default=0.5, ge=0, le=1)
    sense_balance: float = Field(default=0.3, ge=0, le=1)
    """How far to discount a class for being frequent: 0 favours accuracy, 1 mean recall."""
    whole_words: bool = False
    """Widen a connective to whole words, for corpora that never mark a suffix alone."""
    explicit_balance: float | None = Field(default=None, ge=0, le=1)
    """`sense_balance` for relations with a connective, if theirs is to differ."""
    altlex_bias: float | None = None
    """Added to the AltLex tags' logits, since they are rare."""


class Settings(BaseModel):
    format_version: int = FORMAT_VERSION
    base_model: str
    base_revision: str | None = None
    base_layers: int | None = None
    """How many of the base encoder's layers it keeps, from the lowest, if not all."""
    reads_head: bool = False
    """Whether its states come after the stock model's `head` layer, which ModernBERT has."""
    heads: list[Head]
    senses: list[str]
    window: int
    width: int
    decoding: Decoding
    linear_share: float = 0
    """The weight of a penalised linear head in the implicit sense, beside the joint head."""
    linear_layer: int | None = None
    """The encoder's layer that the linear head reads, if not the last."""
    tags_senses: bool = True
    """Whether it has learnt to tag a connective with its sense, for the stock pipeline."""
    tagger: Tagger = "crf"
    unit: Unit = "window"
    altlex: bool = True
    conventions: list[str] = Field(default=[DEFAULT_CONVENTION], min_length=1)
    """The annotation conventions that it can follow, the default first."""
    crossing_conventions: list[str] = []
    """Those under which an argument may run over a paragraph break."""
    han_connectives: list[str] = []
    """The Chinese connectives that it was taught, which a tagged span is never a fragment of."""
    calibration: dict[str, list[float]] = {}
    """By convention, the weights that turn the heads' probabilities into a relation's score."""

    def convention_index(self, name: str | None) -> int:
        """A convention that the model does not know is read as its default."""
        return self.conventions.index(name) if name in self.conventions else 0

    def crosses_paragraphs(self, convention: int) -> bool:
        return self.conventions[convention] in self.crossing_conventions

    @property
    def gives_senses(self) -> bool:
        return not {"explicit_sense", "implicit_sense"}.isdisjoint(self.heads)

    @property
    def serves_stock_pipeline(self) -> bool:
        """A stock model has room for one linear layer."""
        return "connective" in self.heads and self.tagger in ("crf", "linear")


def read_settings(folder: Path, name: str) -> Settings:
    """A model's settings, once it is known to be whole and of a format that we read."""
    config = next(filter(Path.is_file, (folder / CONFIG, folder / COMPACT_CONFIG)), None)
    if config is None:
        raise DiscourseError(f"{name}: has no {CONFIG}, so it is not a finished checkpoint")
    values = read_json(config).get("discourse")
    if not isinstance(values, dict):
        raise DiscourseError(f'{name}: is not an hf-discourse model; {CONFIG} has no "discourse"')
    version = values.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise DiscourseError(
            f"{name}: has format version {version}, and this release reads up to "
            f"{FORMAT_VERSION}; upgrade hf-discourse"
        )
    if not (folder / HEADS_FILE).is_file():
        raise DiscourseError(f"{name}: its heads file, {HEADS_FILE}, is missing")
    try:
        return Settings.model_validate(
            upgraded_settings(values) | {"format_version": FORMAT_VERSION}
        )
    except ValidationError as error:
        problem = error.errors()[0]
        raise DiscourseError(f"{config}: discourse.{problem['loc'][0]}: {problem['msg']}") from None
