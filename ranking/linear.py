"""Linear models over named signals, so that a score can be taken apart into its causes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import BaseModel

from ranking.arrays import Array


@dataclass(frozen=True)
class Signals:
    """Columns of numbers by name, with a row a comment."""

    columns: Mapping[str, Array]
    trust: Array
    """From 0 to 1. It scales every signal but length, as a few words prove little."""

    def __or__(self, more: Mapping[str, Array]) -> Self:
        return type(self)({**self.columns, **more}, self.trust)

    def rows(self, chosen: Array) -> Self:
        columns = {name: values[chosen] for name, values in self.columns.items()}
        return type(self)(columns, self.trust[chosen])

    def matrix(self, name: str) -> Array:
        values = self.columns[name]
        return values[:, None] if values.ndim == 1 else values

    def centred(self, name: str, centre: Array) -> Array:
        offsets = self.matrix(name) - centre
        return offsets if name == "length" else offsets * self.trust[:, None]

    @classmethod
    def stack(cls, parts: Sequence[Self], names: Iterable[str]) -> Self:
        columns = {name: np.concatenate([part.columns[name] for part in parts]) for name in names}
        return cls(columns, np.concatenate([part.trust for part in parts]))


class Term(BaseModel):
    centre: list[float]
    weights: list[float]


class Linear(BaseModel):
    bias: float
    terms: dict[str, Term]

    def parts(self, signals: Signals) -> dict[str, Array]:
        return {
            name: signals.centred(name, np.array(term.centre)) @ np.array(term.weights)
            for name, term in self.terms.items()
        }

    def logits(self, signals: Signals) -> Array:
        return sum(self.parts(signals).values(), np.full(len(signals.trust), self.bias))
