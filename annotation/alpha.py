"""Krippendorff's alpha, for labels from -1 to 9."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from crawling.threads import INFORMATIVE_FROM
from ranking.arrays import Array
from ranking.evaluation.estimates import RESAMPLES, Estimate

SCALE = np.arange(-1, 10)
LEVELS = ("ordinal", "interval", "binary")


def alphas(units: Iterable[Sequence[int]]) -> dict[str, Estimate | None]:
    """A unit is one comment's labels. None where no two labels can be paired, or all are alike.

    Intervals are 95%, by bootstrap over units.
    """
    patterns = Counter(tuple(sorted(unit)) for unit in units if len(unit) > 1)
    if not patterns:
        return dict.fromkeys(LEVELS)
    # Units with the same labels count alike, so the bootstrap only has to draw how many of each.
    times = np.array(list(patterns.values()))
    draws = np.random.default_rng(0).multinomial(times.sum(), times / times.sum(), RESAMPLES)
    coincidences = np.tensordot([times, *draws], [*map(_coincidences, patterns)], axes=1)
    return {level: _estimate(_alpha(coincidences, level), times.sum()) for level in LEVELS}


def _coincidences(labels: Sequence[int]) -> Array:
    counts = (SCALE[:, None] == labels).sum(axis=1)
    return (np.outer(counts, counts) - np.diag(counts)) / (len(labels) - 1)


def _alpha(coincidences: Array, level: str) -> Array:
    """One alpha for each matrix; NaN where no disagreement could be expected."""
    totals = coincidences.sum(axis=2)
    places = {
        # The ordinal distance between two values is that between their mid-ranks.
        "ordinal": totals.cumsum(axis=1) - totals / 2,
        "interval": SCALE[None],
        "binary": (SCALE[None] >= INFORMATIVE_FROM).astype(int),
    }[level]
    distances = (places[:, :, None] - places[:, None, :]) ** 2
    observed = (coincidences * distances).sum(axis=(1, 2))
    expected = (totals[:, :, None] * totals[:, None, :] * distances).sum(axis=(1, 2))
    return 1 - (totals.sum(axis=1) - 1) * observed / np.where(expected > 0, expected, np.nan)


def _estimate(values: Array, units: int) -> Estimate | None:
    if np.isnan(values[0]):
        return None
    low, high = np.nanquantile(values[1:], [0.025, 0.975])
    return Estimate(float(values[0]), (float(low), float(high)) if units > 1 else None)
