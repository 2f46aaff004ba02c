"""What a checkpoint's `config.json` holds under `discourse`."""

from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

FORMAT_VERSION = 1
TAGS = ("O", "B-CONN", "I-CONN", "B-ALTLEX", "I-ALTLEX")
BEGIN_TAG = {"Explicit": 1, "AltLex": 3}

Head = Literal["connective", "site", "argument", "type", "explicit_sense", "implicit_sense"]
HEADS: tuple[Head, ...] = get_args(Head)


class Decoding(BaseModel):
    model_config = ConfigDict(extra="forbid")

    site_threshold: float = Field(0.4, gt=0, lt=1)
    """The probability above which a relation with no connective is reported."""
    type_balance: float = Field(0.5, ge=0, le=1)
    sense_balance: float = Field(0.3, ge=0, le=1)
    """How far to discount a class for being frequent: 0 favours accuracy, 1 mean recall."""


class Settings(BaseModel):
    format_version: int = FORMAT_VERSION
    base_model: str
    base_revision: str | None = None
    heads: list[Head]
    senses: list[str]
    window: int
    width: int
    decoding: Decoding
