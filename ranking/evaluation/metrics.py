"""Metrics for one article. Tied scores count as if shuffled, so file order never helps."""

import numpy as np

from ranking.arrays import Array

MATCHED_LENGTH = 0.8


def expected_by_rank(scores: Array, gains: Array) -> Array:
    """The gain at each rank, best first, with tied comments sharing theirs."""
    _, tie, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
    return np.repeat(np.bincount(tie, gains.astype(float)) / sizes, sizes)


def precision_at(k: int, scores: Array, positive: Array) -> float:
    """A thread shorter than k is judged on what it has."""
    return float(expected_by_rank(scores, positive)[:k].mean())


def recall_at(k: int, scores: Array, positive: Array) -> float:
    return float(expected_by_rank(scores, positive)[:k].sum() / positive.sum())


def ndcg_at(k: int, scores: Array, gains: Array) -> float:
    discounts = 1 / np.log2(2 + np.arange(min(k, len(scores))))
    found, ideal = expected_by_rank(scores, gains)[:k], np.sort(gains)[::-1][:k]
    return float(found @ discounts / (ideal @ discounts))


def auc(scores: Array, positive: Array) -> float:
    negatives = np.sort(scores[~positive])
    below = np.searchsorted(negatives, scores[positive], "left")
    not_above = np.searchsorted(negatives, scores[positive], "right")
    return float((below + not_above).mean() / 2 / len(negatives))


def length_matched(scores: Array, positive: Array, words: Array) -> tuple[float, int]:
    """Of the (positive, negative) pairs of about equal length: those ranked rightly, and all."""
    rivals, rival_words = scores[~positive], words[~positive]
    right, pairs = 0.0, 0
    for score, length in zip(scores[positive], words[positive], strict=True):
        shorter, longer = np.minimum(rival_words, length), np.maximum(rival_words, length)
        matched = rivals[shorter >= MATCHED_LENGTH * longer - 1e-9]
        right += (matched < score).sum() + (matched == score).sum() / 2
        pairs += len(matched)
    return right, pairs
