import numpy as np

from ranking.arrays import Array

COMMENTS_AT_ONCE = 1000


def best_passage_scores(comments: Array, passages: Array) -> Array:
    """Each comment's highest inner product with a passage, or 0 if there is none."""
    best = np.zeros(len(comments))
    if len(passages):
        for start in range(0, len(comments), COMMENTS_AT_ONCE):
            some = slice(start, start + COMMENTS_AT_ONCE)
            best[some] = (comments[some] @ passages.T).max(axis=1)
    return best
