"""Warns of rude comments and spam. A warning only keeps a comment off the shortlist."""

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


def screen(reading: Reading) -> Screening:
    pasted = pasted_copies(reading)
    uncivil = spam = np.zeros(len(pasted))
    if reading.uses_encoder:
        uncivil, spam = reading.toolkit.coefficients(Heads).judge(reading)
    # Pasted comments are flagged, and keep their order among themselves.
    return Screening(uncivil, np.where(pasted, (3 + spam) / 4, spam), pasted)
