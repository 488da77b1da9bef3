"""Runs a trained CLM on the same fast path as the base encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from ranking.arrays import Array, unit_rows
from ranking.encoder.runtime import OnnxTransformer

FOLDER = "clm"
CARD = "clm.json"
PROJECTION = "projection.npz"


class Card(BaseModel):
    format: int = 1
    id: str
    base: str
    width: int
    strategies: list[str]
    trained_on: list[str]
    """The start of each training article's key."""


class Tower:
    def __init__(self, folder: Path, card: Card) -> None:
        self.name = f"clm-{card.id}-{folder.name}"
        self.width = card.width
        self._transformer = OnnxTransformer(folder)
        with np.load(folder / PROJECTION) as projection:
            self._weight, self._bias = projection["weight"], projection["bias"]

    def encode(self, texts: Sequence[str]) -> Array:
        pooled = unit_rows(self._transformer.mean_states(texts)[:, 0])
        # Row by row, as a matrix product rounds differently for different numbers of rows.
        return np.array([self._weight @ row + self._bias for row in pooled])


@dataclass(frozen=True)
class Towers:
    article: Tower
    comment: Tower


def trained_card(trained: Path | None) -> Card | None:
    if trained is None or not (trained / FOLDER / CARD).exists():
        return None
    return Card.model_validate_json((trained / FOLDER / CARD).read_bytes())


def trained_towers(trained: Path | None) -> Towers | None:
    card = trained_card(trained)
    return _load(trained / FOLDER, card.model_dump_json()) if trained and card else None


@lru_cache(maxsize=1)
def _load(folder: Path, card_json: str) -> Towers:
    """Keyed by the card too, so that a running worker takes up a retrained model."""
    card = Card.model_validate_json(card_json)
    return Towers(Tower(folder / "article", card), Tower(folder / "comment", card))
