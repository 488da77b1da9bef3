"""Where the rankers find their models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

from ranking.arrays import Array
from ranking.coefficients import Coefficients
from ranking.encoder.base import base_encoder
from ranking.encoder.runtime import Encoder
from ranking.encoder.vectors import MemoryVectors, VectorStore, embed

Model = TypeVar("Model", bound=Coefficients)


@dataclass
class Toolkit:
    cache: Path
    """Where the base encoder is kept."""
    trained: Path | None = None
    """Models in this folder take the place of the shipped ones."""
    vectors: VectorStore = field(default_factory=MemoryVectors)
    has_encoder: bool = True
    stand_in: Callable[[], Encoder | None] = lambda: None
    """Gives the base encoder in another form, if there is a faster one here."""
    loaded: dict[type[Any], Coefficients] = field(default_factory=dict)

    def embed(self, texts: Sequence[str], encoder: Encoder | None = None) -> Array:
        return embed(texts, encoder or self.stand_in() or base_encoder(self.cache), self.vectors)

    def coefficients(self, kind: type[Model]) -> Model:
        if kind not in self.loaded:
            self.loaded[kind] = kind.load(self.trained)
        return cast(Model, self.loaded[kind])
