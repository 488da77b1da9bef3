"""Fits the screening heads, and sets them to spare good comments."""

from collections.abc import Mapping

import numpy as np

from core.errors import UserError
from ranking.arrays import Array
from ranking.judgments import incivility, merits, spamminess
from ranking.linear import Linear, Signals
from ranking.logistic import Prior, Targets, fit_logistic
from ranking.reading import Sources
from ranking.screening import FLAGGED_FROM
from ranking.screening.heads import Heads, screening_signals

LEAST_EXAMPLES = 20
UNCIVIL_PRIORS = {
    "length": Prior(0.3),
    "style": Prior(0.05),
    "cues": Prior(0.1),
    "manner": Prior(0.03),
    "meaning": Prior(0.02),
}
SPAM_PRIORS = UNCIVIL_PRIORS | {
    "address": Prior(0.3),
    "cues": Prior(0.15),
    "manner": Prior(0.04),
    "meaning": Prior(0.015),
}
# The share of editors' picks that each head may flag.
UNCIVIL_FALSE_ALARMS = 0.006
SPAM_FALSE_ALARMS = 0.002
# Comments only assumed to be clean weigh, all together, this much of those that were judged.
ASSUMED_SHARE = 0.7


def fit_heads(sources: Sources) -> Heads:
    named = [(name, r) for name, readings in sources.items() for r in readings if r.uses_encoder]
    comments = [comment for _, reading in named for comment in reading.thread.comments]
    rude = np.array([incivility(comment) for comment in comments], dtype=float)
    spam = np.array([spamminess(comment) for comment in comments], dtype=float)
    verdicts = [merit for _, reading in named for merit in merits(reading.thread)]
    good = np.array([bool(merit and merit.good) for merit in verdicts], dtype=bool)
    picked = good & np.array([bool(m and m.field != "constructive") for m in verdicts], dtype=bool)

    uncivil_targets = _targets(rude, picked, np.array([n for n, r in named for _ in r.texts]))
    # A rude comment is no spam, and a head that saw only polite ones would think it was.
    spam_targets = _targets(spam, good | ~np.isnan(rude))
    if not (uncivil_targets or spam_targets):
        raise UserError(
            f"Training needs at least {LEAST_EXAMPLES} English comments marked as uncivil, or as "
            f"spam, and as many that are fine. {(rude >= FLAGGED_FROM).sum()} are marked as "
            f"uncivil and {(spam >= FLAGGED_FROM).sum()} as spam."
        )
    signals = Signals.stack([screening_signals(reading) for _, reading in named], SPAM_PRIORS)

    def fit(
        examples: tuple[Array, Targets], priors: Mapping[str, Prior], false_alarms: float
    ) -> Linear:
        rows, targets = examples
        head = fit_logistic(signals.rows(rows), targets, priors)
        clean = rows[targets.values < FLAGGED_FROM]
        to_spare = clean[picked[clean]] if picked[clean].sum() >= LEAST_EXAMPLES else clean
        threshold = np.quantile(head.logits(signals.rows(to_spare)), 1 - false_alarms)
        return head.model_copy(update={"bias": round(head.bias - float(threshold), 4)})

    return Heads(
        uncivil=uncivil_targets and fit(uncivil_targets, UNCIVIL_PRIORS, UNCIVIL_FALSE_ALARMS),
        spam=spam_targets and fit(spam_targets, SPAM_PRIORS, SPAM_FALSE_ALARMS),
    )


def _targets(
    judged: Array, assumed_clean: Array, sources: Array | None = None
) -> tuple[Array, Targets] | None:
    """The rows to fit on, and their targets. `judged` is NaN where nobody said."""
    rows = np.flatnonzero(~np.isnan(judged) | assumed_clean)
    assumed, values = np.isnan(judged[rows]), np.nan_to_num(judged[rows])
    bad = values >= FLAGGED_FROM
    if min(bad.sum(), (~bad).sum()) < LEAST_EXAMPLES:
        return None
    assumed_weight = min(1.0, ASSUMED_SHARE * (~assumed).sum() / max(1, assumed.sum()))
    groups = None
    if sources is not None:
        # Each source's judges draw the line elsewhere. A source with one class draws no line.
        of_row = sources[rows]
        with_both = np.intersect1d(of_row[bad], of_row[~bad])
        groups = np.where(np.isin(of_row, with_both), of_row, "")
    return rows, Targets(values, np.where(assumed, assumed_weight, 1.0), groups)
