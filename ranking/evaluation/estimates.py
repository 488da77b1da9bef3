"""Means over articles, with their uncertainty."""

from dataclasses import dataclass

import numpy as np

from ranking.arrays import Array

RESAMPLES = 2000


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float] | None
    """95%, by bootstrap over articles. None when there is only one."""


def estimate(totals: Array, counts: Array) -> Estimate:
    """The ratio of two sums over articles. With counts of 1, it is a mean."""
    value = float(totals.sum() / counts.sum())
    if len(totals) < 2:
        return Estimate(value, None)
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(totals), size=len(totals)) for _ in range(RESAMPLES))
    low, high = np.quantile([totals[d].sum() / counts[d].sum() for d in draws], [0.025, 0.975])
    return Estimate(value, (float(low), float(high)))


def paired_p_value(differences: Array) -> float | None:
    """Two-sided, by swapping the two rankers at random within each article."""
    if len(differences) < 2:
        return None
    rng = np.random.default_rng(0)
    seen = abs(differences.sum()) - 1e-12
    as_large = sum(
        abs(differences @ (2 * rng.integers(2, size=len(differences)) - 1)) >= seen
        for _ in range(RESAMPLES)
    )
    return float((as_large + 1) / (RESAMPLES + 1))
