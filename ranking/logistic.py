"""Fits the models of `linear` by penalised logistic regression."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from ranking.arrays import Array, sigmoid
from ranking.linear import Linear, Signals, Term


@dataclass(frozen=True)
class Targets:
    values: Array
    """From 0 to 1, one a row of signals."""
    weights: Array | float = 1.0
    groups: Array | None = None
    """Rows from different data sets get intercepts of their own, as base rates differ."""
    sharpness: Array | float = 1.0
    """How decisively a difference in score should show in this kind of label."""


def fit_logistic(
    signals: Signals,
    targets: Targets,
    priors: Mapping[str, float],
    never_negative: Collection[str] = (),
) -> Linear:
    """`priors` names the signals, each with the usual size of its standardised weights."""
    rows = len(targets.values)
    row_weights = np.broadcast_to(targets.weights, rows)
    centres, scales = {}, {}
    for name, prior in priors.items():
        values = signals.matrix(name)
        centres[name] = np.average(values, axis=0, weights=row_weights)
        spread = np.sqrt(np.average((values - centres[name]) ** 2, axis=0, weights=row_weights))
        scales[name] = np.where(spread > 1e-6, prior / np.maximum(spread, 1e-6), 0.0)
    design = np.hstack(
        [signals.centred(name, centres[name]) * scales[name] for name in priors], dtype=np.float32
    )
    design *= np.broadcast_to(targets.sharpness, rows)[:, None]
    groups = np.zeros(rows) if targets.groups is None else targets.groups
    group_names, group_of = np.unique(groups, return_inverse=True)
    width = design.shape[1]

    def loss_and_gradient(unknowns: Array) -> tuple[float, Array]:
        weights, intercepts = unknowns[:width], unknowns[width:]
        logits = design @ weights.astype(np.float32) + intercepts[group_of]
        loss = row_weights @ (np.logaddexp(0, logits) - targets.values * logits)
        errors = row_weights * (sigmoid(logits) - targets.values)
        gradient = [errors.astype(np.float32) @ design + weights, np.bincount(group_of, errors)]
        return loss + weights @ weights / 2, np.concatenate(gradient)

    bounds = [
        (0 if name in never_negative else None, None) for name in priors for _ in centres[name]
    ] + [(None, None)] * len(group_names)
    solution = minimize(
        loss_and_gradient, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds
    ).x

    *weights, intercepts = np.split(solution, np.cumsum([len(centres[name]) for name in priors]))
    terms = {
        name: Term(centre=_short(centres[name]), weights=_short(fitted * scales[name]))
        for name, fitted in zip(priors, weights, strict=True)
    }
    return Linear(bias=round(intercepts[group_of].mean(), 4), terms=terms)


def _short(values: Array) -> list[float]:
    return [float(f"{value:.4g}") for value in values]
