"""The learned ranking: a weight for each feature."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from core.errors import UserError
from ranking.arrays import Array
from ranking.coefficients import Coefficients
from ranking.related.features import FEATURES, NEARBY, Pool

# How related each judged article is to each seed, by position in the pool. Higher is more.
Judgments = Mapping[int, Mapping[int, float]]

LEAST_SEEDS = 5
# Where judgments say little, the weights stay near these.
EXPECTED = {"neighbourhood": 6.0}
PRIOR_SIZE = 0.5


class Relatedness(Coefficients):
    file_name = "related.json"

    weights: dict[str, float]
    trained_on: list[str] = []

    def scores(self, pool: Pool, seed: int) -> Array:
        used = (
            weight * pool.feature(name, seed) for name, weight in self.weights.items() if weight
        )
        return sum(used, np.zeros(len(pool.profiles)))


def usable_seeds(judgments: Judgments) -> list[int]:
    return [seed for seed, grades in judgments.items() if len(set(grades.values())) > 1]


def fit_relatedness(pool: Pool, judgments: Judgments, seeds: Iterable[int]) -> Relatedness:
    """A softmax over each seed's judged articles, against their squared grades (ListNet)."""
    from scipy.optimize import Bounds, minimize

    lists = [one for seed in seeds if (one := _list_of(pool, seed, judgments[seed]))]
    if len(lists) < LEAST_SEEDS:
        raise UserError(
            f"Training needs at least {LEAST_SEEDS} articles that each have a related and an "
            f"unrelated article judged. There are {len(lists)}."
        )
    expected = np.array([EXPECTED.get(name, 0.0) for name in FEATURES])

    def loss_and_gradient(weights: Array) -> tuple[float, Array]:
        strays = (weights - expected) / PRIOR_SIZE
        loss, gradient = strays @ strays / 2, strays / PRIOR_SIZE
        for features, targets in lists:
            logits = features @ weights
            log_shares = logits - np.logaddexp.reduce(logits)
            loss -= targets @ log_shares
            gradient += (np.exp(log_shares) - targets) @ features
        return float(loss), gradient

    # More in common must never make two articles less related.
    fitted = minimize(loss_and_gradient, expected, jac=True, bounds=Bounds(0), method="L-BFGS-B").x
    return Relatedness(weights=dict(zip(FEATURES, fitted.round(3).tolist(), strict=True)))


def best_first(scores: Array, seed: int, tie_breaks: Sequence[int], count: int) -> list[int]:
    order = np.lexsort((np.asarray(tie_breaks), -scores))[: count + 1]
    return [int(at) for at in order if at != seed][:count]


def _list_of(pool: Pool, seed: int, grades: Mapping[int, float]) -> tuple[Array, Array] | None:
    features = np.column_stack([pool.feature(name, seed) for name in FEATURES])
    judged = np.array(list(grades))
    # The model only has to order those that a look-up would find.
    judged = judged[np.argsort(-features[judged, -1])][:NEARBY]
    targets = np.array([grades[at] for at in judged], dtype=float)
    targets = (targets - targets.min()) ** 2
    return (features[judged], targets / targets.sum()) if targets.any() else None
