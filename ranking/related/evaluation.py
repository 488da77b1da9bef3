"""The paper's three experiments."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.errors import UserError
from ranking.arrays import Array
from ranking.evaluation.cross_validation import FOLDS
from ranking.evaluation.estimates import Estimate, estimate, paired_p_value
from ranking.evaluation.metrics import ndcg_at
from ranking.reading import Reading
from ranking.related.collection import pool_of
from ranking.related.features import FEATURES, Pool
from ranking.related.model import Judgments, fit_relatedness, usable_seeds
from ranking.related.selection import EVERY_COMMENT, NO_COMMENT, ORDERS, Selection
from ranking.splits import fold_of

KS = (1, 3, 5, 10)
TOPS = (1, 2, 5, 10, 20, 50)
BASELINE = "comment-text"


@dataclass(frozen=True)
class Findings:
    seeds: int
    taus: dict[str, Estimate]
    ndcgs: dict[str, dict[int, Estimate]]
    gains: dict[str, tuple[Estimate, float | None]]
    """In nDCG@5, of the learned ranking over each of the others, with a p-value."""
    by_selection: dict[str, list[float]]
    """The tau of `comment-text`, for each number of comments."""


def evaluate(
    readings: Sequence[Reading],
    judgments: Judgments,
    selection: Selection,
    tops: Sequence[int] = TOPS,
) -> Findings:
    seeds = usable_seeds(judgments)
    if not seeds:
        raise UserError(
            "There is nothing to measure: no article has a related and an unrelated one."
        )
    whole, pool = pool_of(readings, EVERY_COMMENT), pool_of(readings, selection)
    folds = {seed: fold_of(readings[seed].key, FOLDS) for seed in seeds}
    # The paper's own feature, on every comment, is what the rest are measured against.
    single = {name: _feature(whole if name == BASELINE else pool, name, seeds) for name in FEATURES}
    rankings = {
        BASELINE: single[BASELINE],
        "content only": _cross_validated(pool_of(readings, NO_COMMENT), judgments, folds),
        "content and comments": _cross_validated(pool, judgments, folds),
    }
    ndcgs = {
        name: {k: ndcgs_of(scores, judgments, k) for k in KS} for name, scores in rankings.items()
    }
    *rivals, learned = ndcgs
    gains = {name: ndcgs[learned][5] - ndcgs[name][5] for name in rivals}
    return Findings(
        len(seeds),
        {name: _mean(_taus(scores, judgments)) for name, scores in single.items()},
        {name: {k: _mean(values) for k, values in by_k.items()} for name, by_k in ndcgs.items()},
        {name: (_mean(gain), paired_p_value(gain)) for name, gain in gains.items()},
        {
            order: [
                float(
                    _taus(
                        _feature(pool_of(readings, Selection(order, top)), BASELINE, seeds),
                        judgments,
                    ).mean()
                )
                for top in tops
            ]
            for order in ORDERS
        },
    )


def ndcgs_of(scores: Mapping[int, Array], judgments: Judgments, k: int) -> Array:
    return np.array(
        [ndcg_at(k, *_judged(scores[seed], judgments[seed])) for seed in sorted(scores)]
    )


def _feature(pool: Pool, name: str, seeds: Iterable[int]) -> dict[int, Array]:
    return {seed: pool.feature(name, seed) for seed in seeds}


def _cross_validated(
    pool: Pool, judgments: Judgments, folds: Mapping[int, int]
) -> dict[int, Array]:
    scores: dict[int, Array] = {}
    for fold in set(folds.values()):
        tested = {seed for seed in folds if folds[seed] == fold}
        # A pair's grade is the same both ways, so the tested articles leave training altogether.
        unseen = {
            seed: {at: grade for at, grade in judgments[seed].items() if at not in tested}
            for seed in folds.keys() - tested
        }
        try:
            model = fit_relatedness(pool, unseen, usable_seeds(unseen))
        except UserError as error:
            raise UserError(
                f"{len(folds)} judged articles are too few to hold a fifth of them out. {error}"
            ) from error
        scores |= {seed: model.scores(pool, seed) for seed in tested}
    return scores


def _taus(scores: Mapping[int, Array], judgments: Judgments) -> Array:
    """Kendall's tau-b. A feature that is the same for every article counts as 0."""
    from scipy.stats import kendalltau

    found = [kendalltau(*_judged(scores[seed], judgments[seed])).statistic for seed in scores]
    return np.nan_to_num(found)


def _judged(scores: Array, grades: Mapping[int, float]) -> tuple[Array, Array]:
    return scores[list(grades)], np.array(list(grades.values()), dtype=float)


def _mean(values: Array) -> Estimate:
    return estimate(values, np.ones(len(values)))
