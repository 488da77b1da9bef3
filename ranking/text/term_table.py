"""Which documents have which terms, as arrays, so that sums over them need no loop."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from ranking.arrays import Array


class TermTable:
    """An entry for each distinct term of each document, in `document`, `term` and `uses`."""

    def __init__(self, documents: Sequence[Sequence[str]]) -> None:
        every_term = list(chain.from_iterable(documents))
        # Sorted, so that sums are taken in the same order whatever the order of the documents.
        self.ids = {term: number for number, term in enumerate(sorted(set(every_term)))}
        self.documents, self.size = documents, len(documents)
        owners = np.repeat(np.arange(self.size), np.array([*map(len, documents)], dtype=int))
        pairs = np.fromiter(map(self.ids.__getitem__, every_term), int) * self.size + owners
        distinct, self.uses = np.unique(pairs, return_counts=True)
        self.term, self.document = np.divmod(distinct, self.size or 1)
        self.holders = np.bincount(self.term, minlength=len(self.ids))
        self._starts = np.concatenate([[0], self.holders.cumsum()])

    def documents_with(self, term: str) -> Array:
        number = self.ids[term]
        return self.document[self._starts[number] : self._starts[number + 1]]

    def counts_in(self, terms: Sequence[str]) -> Array:
        """How often each of the table's terms occurs among these."""
        known = np.array([self.ids[term] for term in terms if term in self.ids], dtype=int)
        return np.bincount(known, minlength=len(self.ids))

    def sums(self, values: Array) -> Array:
        """For each document, of a value for each entry."""
        return np.bincount(self.document, values, minlength=self.size).astype(float)
