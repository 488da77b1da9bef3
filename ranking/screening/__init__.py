"""Warns of rude comments and spam. A warning only keeps a comment off the shortlist."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ranking.arrays import Array
from ranking.reading import Reading
from ranking.screening.copies import pasted_copies
from ranking.screening.heads import Heads

FLAGGED_FROM = 0.5


@dataclass(frozen=True)
class Screening:
    uncivil: Array
    spam: Array
    pasted: Array

    @property
    def flagged(self) -> Array:
        return np.maximum(self.uncivil, self.spam) >= FLAGGED_FROM

    def corrected(self, warnings: Mapping[int, str]) -> "Screening":
        """With editors' word by position: "uncivil", "spam", or "" for no warning."""
        uncivil, spam, pasted = self.uncivil.copy(), self.spam.copy(), self.pasted.copy()
        for at, warning in warnings.items():
            uncivil[at], spam[at], pasted[at] = warning == "uncivil", warning == "spam", False
        return Screening(uncivil, spam, pasted)


def screen(reading: Reading) -> Screening:
    pasted = pasted_copies(reading)
    uncivil = spam = np.zeros(len(pasted))
    if reading.uses_encoder:
        uncivil, spam = reading.toolkit.coefficients(Heads).judge(reading)
    # Pasted comments are flagged, and keep their order among themselves.
    return Screening(uncivil, np.where(pasted, (3 + spam) / 4, spam), pasted)
