"""The baseline to beat: the number of words that the reader typed."""

import numpy as np

from ranking.reading import Reading
from ranking.scores import Scores


def score(reading: Reading) -> Scores:
    return Scores(np.array([float(len(c.text.split())) for c in reading.thread.comments]))
