"""The default: a small learned model over all the other signals."""

from ranking.blend.model import Blend
from ranking.reading import Reading
from ranking.scores import Scores


def score(reading: Reading) -> Scores:
    return reading.toolkit.coefficients(Blend).score(reading)
