"""Fits the models of `linear` by penalised logistic regression."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ranking.arrays import Array, sigmoid
from ranking.linear import Linear, Signals, Term

# A signal that hardly varies in the data must not get a huge weight from it.
LEAST_SPREAD = 0.02


@dataclass(frozen=True)
class Targets:
    values: Array
    """From 0 to 1, one a row of signals."""
    weights: Array | float = 1.0
    groups: Array | None = None
    """Rows from different data sets get intercepts of their own, as base rates differ."""
    sharpness: Array | float = 1.0
    """How decisively a difference in score should show in this kind of label."""


@dataclass(frozen=True)
class Prior:
    """What is believed of a signal's weights before the data is seen."""

    size: float
    """How far they usually stray, per standard deviation of the signal."""
    expected: float = 0.0
    """What they stay at where the data says nothing, per unit of the signal."""
    never_negative: bool = False


def fit_logistic(signals: Signals, targets: Targets, priors: Mapping[str, Prior]) -> Linear:
    rows = len(targets.values)
    row_weights = np.broadcast_to(targets.weights, rows)
    centres = {n: np.average(signals.matrix(n), axis=0, weights=row_weights) for n in priors}
    by_column = [prior for name, prior in priors.items() for _ in centres[name]]
    expected = np.array([prior.expected for prior in by_column])

    design = np.hstack([signals.centred(n, centres[n]) for n in priors], dtype=np.float32)
    spread = np.sqrt(np.average(design**2, axis=0, weights=row_weights))
    scales = np.array([prior.size for prior in by_column]) / np.maximum(spread, LEAST_SPREAD)
    design *= np.broadcast_to(targets.sharpness, rows)[:, None]
    offsets = design @ expected
    design *= scales
    groups = np.zeros(rows) if targets.groups is None else targets.groups
    group_names, group_of = np.unique(groups, return_inverse=True)
    width = len(by_column)

    def loss_and_gradient(unknowns: Array) -> tuple[float, Array]:
        strays, intercepts = unknowns[:width], unknowns[width:]
        logits = offsets + design @ strays.astype(np.float32) + intercepts[group_of]
        loss = row_weights @ (np.logaddexp(0, logits) - targets.values * logits)
        errors = row_weights * (sigmoid(logits) - targets.values)
        gradient = [errors.astype(np.float32) @ design + strays, np.bincount(group_of, errors)]
        return loss + strays @ strays / 2, np.concatenate(gradient)

    lowest = np.where([prior.never_negative for prior in by_column], -expected / scales, -np.inf)
    # Imported late, as it takes half a second and most processes fit nothing.
    from scipy.optimize import Bounds, minimize

    bounds = Bounds(np.append(lowest, [-np.inf] * len(group_names)))
    start = np.zeros(width + len(group_names))
    solution = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds).x

    ends = np.cumsum([len(centre) for centre in centres.values()])
    weights = np.split(expected + solution[:width] * scales, ends[:-1])
    terms = {
        name: Term(centre=_short(centres[name]), weights=_short(fitted))
        for name, fitted in zip(priors, weights, strict=True)
    }
    return Linear(bias=round(solution[width:][group_of].mean(), 4), terms=terms)


def _short(values: Array) -> list[float]:
    return [float(f"{value:.4g}") for value in values]
