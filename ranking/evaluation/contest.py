"""Whether a new model should take the place of the one in use."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ranking.arrays import Array
from ranking.evaluation.estimates import estimate, paired_p_value
from ranking.evaluation.metrics import auc
from ranking.judgments import merits
from ranking.reading import Reading
from ranking.scores import Ranker

LEAST_ARTICLES = 10
# Two-sided, so a model that is no better gets through one time in ten.
WINNING_P_VALUE = 0.2


@dataclass(frozen=True)
class Contest:
    articles: int
    new: float | None = None
    current: float | None = None
    gain_interval: tuple[float, float] | None = None
    p_value: float | None = None
    is_won: bool = False


def judged_auc(reading: Reading, ranker: Ranker) -> float | None:
    """Among the comments that were judged. None unless both verdicts occur."""
    judged = {at: merit.good for at, merit in enumerate(merits(reading.thread)) if merit}
    if len(set(judged.values())) < 2:
        return None
    return auc(ranker(reading).values[list(judged)], np.array(list(judged.values())))


def contest(unseen: Iterable[Reading], new: Ranker, current: Ranker) -> Contest:
    """`unseen` must hold no article that either was trained on."""
    pairs = [
        (own, judged_auc(reading, current))
        for reading in unseen
        if (own := judged_auc(reading, new)) is not None
    ]
    return contest_of(*np.array(pairs, dtype=float).reshape(-1, 2).T)


def contest_of(ours: Array, theirs: Array) -> Contest:
    """From the same measure of both models, on each article."""
    if not len(ours):
        return Contest(0)
    gain, p_value = estimate(ours - theirs, np.ones(len(ours))), paired_p_value(ours - theirs)
    is_won = len(ours) >= LEAST_ARTICLES and gain.value > 0 and (p_value or 1) < WINNING_P_VALUE
    return Contest(
        len(ours), float(ours.mean()), float(theirs.mean()), gain.interval, p_value, is_won
    )
