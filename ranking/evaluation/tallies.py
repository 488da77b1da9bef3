"""Each metric's numerator and denominator for one article, ready to be summed over many."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from crawling.threads import Thread
from ranking.arrays import Array
from ranking.assessment import assess
from ranking.evaluation import metrics
from ranking.evaluation.estimates import Estimate, estimate, paired_p_value
from ranking.evaluation.truth import Truth
from ranking.reading import Reading
from ranking.scores import Ranker
from ranking.shortlist import SHORTLIST_LENGTH

KS = (5, 10, 15, 20)
INTRUDERS_A_THREAD = 10

Tally = dict[str, tuple[float, float]]


def tally_ranking(thread: Thread, scores: Array, truth: Truth) -> Tally:
    """A metric is left out where the article lacks either of its classes."""
    tally: Tally = {}
    picks = np.array([bool(comment.pick) for comment in thread.comments], dtype=bool)
    if _has_both(picks):
        tally |= {f"pick_recall_at_{k}": (metrics.recall_at(k, scores, picks), 1) for k in KS}

    values = truth.values(thread)
    known = ~np.isnan(values)
    if known.any():
        by_rank = metrics.expected_by_rank(scores, ~known)
        tally |= {f"unlabelled_at_{k}": (by_rank[:k].sum(), 1) for k in KS}
    words = np.array([len(comment.text.split()) for comment in thread.comments])[known]
    scores, values = scores[known], values[known]
    if _has_both(positive := values >= truth.cut):
        gains = np.maximum(values, 0) if values.max() > 0 else positive.astype(float)
        tally["auc"] = (metrics.auc(scores, positive), 1)
        tally["length_matched_accuracy"] = metrics.length_matched(scores, positive, words)
        for k in KS:
            tally[f"precision_at_{k}"] = (metrics.precision_at(k, scores, positive), 1)
            tally[f"ndcg_at_{k}"] = (metrics.ndcg_at(k, scores, gains), 1)
    for cut in truth.stricter_cuts:
        if _has_both(positive := values >= cut):
            for k in KS:
                precision = metrics.precision_at(k, scores, positive)
                tally[f"precision_at_{k}_cut_{cut}"] = (precision, 1)
    return tally


def tally_intruders(mixed: Reading, genuine: int, ranker: Ranker) -> Tally:
    """`mixed` holds that many genuine comments, then the intruders."""
    is_intruder = np.arange(len(mixed.texts)) >= genuine
    if not _has_both(is_intruder):
        return {}
    assessment = assess(mixed, ranker)
    in_top = metrics.precision_at(SHORTLIST_LENGTH, assessment.scores.values, is_intruder)
    shortlisted = is_intruder[list(assessment.shortlist)]
    return {
        "intruders_in_top_5": (in_top, 1),
        "intruders_in_shortlist": (shortlisted.sum(), len(shortlisted)),
    }


@dataclass(frozen=True)
class Result:
    articles: int
    estimate: Estimate
    over_baseline: Estimate | None
    p_value: float | None


def summarise(tallies: Iterable[Tally], baselines: Iterable[Tally], metric: str) -> Result | None:
    """Both hold the same articles in the same order. None if no article has the metric."""
    rows = [
        (*tally[metric], *baseline[metric])
        for tally, baseline in zip(tallies, baselines, strict=True)
        if metric in tally and tally[metric][1]
    ]
    if not rows:
        return None
    totals, counts, baseline_totals, baseline_counts = np.array(rows, dtype=float).T
    if not baseline_counts.all():
        return Result(len(rows), estimate(totals, counts), None, None)
    gains = totals - baseline_totals * counts / baseline_counts
    return Result(
        len(rows), estimate(totals, counts), estimate(gains, counts), paired_p_value(gains)
    )


def _has_both(classes: Array) -> bool:
    return bool(classes.any() and not classes.all())
