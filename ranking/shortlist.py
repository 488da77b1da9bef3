"""Chooses which of the best comments to put before an editor."""

from zlib import crc32

import numpy as np

from ranking.arrays import Array
from ranking.encoder.base import MEANING
from ranking.reading import Reading

SHORTLIST_LENGTH = 5
DUPLICATE_TERMS = 0.6
DUPLICATE_MEANING = 0.88
ALIKE_FROM = 0.55
# Both are in standard deviations of the thread's scores.
ALIKE_COST = 0.6
SAME_PARAGRAPH_COST = 0.15


def choose(
    reading: Reading, scores: Array, allowed: Array, paragraphs: list[int | None], length: int
) -> list[int]:
    """Positions of comments, best first. A longer list begins with the shorter one."""
    own, comments = reading.unpadded, reading.thread.comments
    has_terms = np.array([bool(terms) for terms in own.terms], dtype=bool)
    open_ = allowed & has_terms
    if not open_.any():
        return []
    # Ties go by a hash of the text, so that the order of a file favours no comment.
    tie_breaks = np.array([crc32(text.encode()) for text in own.texts]) * 1e-19
    worth = scores / (scores.std() or 1) + tie_breaks
    authors = np.array([comment.author for comment in comments], dtype=object)
    paragraph_of = np.array(paragraphs, dtype=float)
    likeness = np.zeros(len(comments))

    chosen: list[int] = []
    chosen_terms: list[set[str]] = []
    while open_.any() and len(chosen) < length:
        cost = ALIKE_COST * np.maximum(0, likeness - ALIKE_FROM) / (DUPLICATE_MEANING - ALIKE_FROM)
        best = int(np.where(open_, worth - cost, -np.inf).argmax())
        open_[best] = False
        terms = set(own.terms[best])
        if any(_share_most(terms, other) for other in chosen_terms):
            continue
        chosen.append(best)
        chosen_terms.append(terms)
        if authors[best]:
            open_ &= authors != authors[best]
        worth[paragraph_of == paragraph_of[best]] -= SAME_PARAGRAPH_COST
        if reading.uses_encoder:
            meanings = own.vectors[:, MEANING]
            likeness = np.maximum(likeness, meanings @ meanings[best])
            open_ &= likeness < DUPLICATE_MEANING
    return chosen


def _share_most(terms: set[str], other: set[str]) -> bool:
    return len(terms & other) >= DUPLICATE_TERMS * min(len(terms), len(other))
