"""How alike one article is to each of some others. Every feature is a cosine."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ranking.arrays import Array, unit_rows
from ranking.related.profiles import Profile

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SPARSE_FEATURES = {
    "co-commenting": "commenters",
    "co-thumbing-up": "up_voters",
    "co-thumbing-down": "down_voters",
    "comment-text": "comment_terms",
    "content": "content_terms",
}
FEATURES = (*SPARSE_FEATURES, "meaning", "neighbourhood")
NEED_ENCODER = ("meaning", "neighbourhood")

NEARBY = 60
NEIGHBOURS = 10
NEIGHBOURS_WEIGHT = 0.8
# A neighbour that is this much less alike than the nearest counts 1/e as much.
NEIGHBOUR_FALL = 0.2
TERMS_WEIGHT = 0.7
# With few articles, their mean is mostly those articles themselves, so it is shrunk.
CENTRE_SHRINKAGE = 5


def centre_of(meanings: Array) -> Array:
    """What all these threads have in common, which therefore relates none of them."""
    return meanings.sum(axis=0) / (meanings.any(axis=1).sum() + CENTRE_SHRINKAGE)


class Pool:
    def __init__(self, profiles: Sequence[Profile], centre: Array | None = None) -> None:
        self.profiles = profiles
        self._centre = centre
        self._matrices: dict[str, tuple[csr_array, csr_array]] = {}

    def feature(self, name: str, seed: int) -> Array:
        """Of the profile at `seed` with every profile, itself included."""
        if name == "meaning":
            return self._meanings @ self._meanings[seed]
        if name == "neighbourhood":
            return self._neighbourhood(seed)
        return self._cosines(SPARSE_FEATURES[name], seed)

    def likeness(self, seed: int) -> Array:
        return self.feature("meaning", seed) + self._cosines("terms", seed)

    def _neighbourhood(self, seed: int) -> Array:
        """A few comments describe a story roughly, so each article borrows from its neighbours."""
        likeness = self.likeness(seed)
        near = np.argsort(np.where(np.arange(len(likeness)) == seed, -np.inf, -likeness))[:NEARBY]
        terms = self._matrix("terms")[0][near]
        by_terms, by_meaning = (
            (terms @ terms.T).toarray(),
            self._meanings[near] @ self._meanings[near].T,
        )
        alike = by_meaning + by_terms
        np.fill_diagonal(alike, -np.inf)
        ranked = -np.sort(-alike, axis=1)[:, :NEIGHBOURS]
        is_neighbour = (alike >= ranked[:, -1:]) & (alike > 0)
        shares = np.exp(np.where(is_neighbour, alike, -np.inf) / NEIGHBOUR_FALL)
        shares /= shares.sum(axis=1, keepdims=True) + 1e-9
        mixing = np.eye(len(near)) + NEIGHBOURS_WEIGHT * shares
        mixed = mixing @ (by_meaning + TERMS_WEIGHT * by_terms) @ mixing.T
        lengths = np.sqrt(np.maximum(mixed.diagonal(), 1e-9))
        # Those further off keep their order, below all that are near.
        values = likeness / 4 - 1.5
        values[near] = mixed[0] / lengths[0] / lengths
        return values

    def _cosines(self, part: str, seed: int) -> Array:
        rows, columns = self._matrix(part)
        own = slice(rows.indptr[seed], rows.indptr[seed + 1])
        return rows.data[own] @ columns[rows.indices[own]]

    def _matrix(self, part: str) -> tuple[csr_array, csr_array]:
        if part not in self._matrices:
            # Imported late, as every process loads this module and few use it.
            from scipy.sparse import csr_array

            vectors = [getattr(profile, part) for profile in self.profiles]
            entries = np.concatenate(vectors)
            ids, columns = np.unique(entries["id"], return_inverse=True)
            starts = np.cumsum([0, *map(len, vectors)])
            rows = csr_array(
                (entries["weight"].copy(), columns, starts), (len(vectors), len(ids) or 1)
            )
            self._matrices[part] = rows, rows.T.tocsr()
        return self._matrices[part]

    @cached_property
    def _meanings(self) -> Array:
        meanings = np.array([profile.meaning for profile in self.profiles], dtype=np.float32)
        centre = centre_of(meanings) if self._centre is None else self._centre
        return unit_rows(meanings - centre) * meanings.any(axis=1, keepdims=True)
