"""Readers' up votes less their down votes."""

import numpy as np

from ranking.reading import Reading
from ranking.scores import Scores


def score(reading: Reading) -> Scores:
    return Scores(np.array([float((c.up or 0) - (c.down or 0)) for c in reading.thread.comments]))
