import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from rank_bm25 import BM25Okapi

from ranking.arrays import Array


class _PositiveBm25(BM25Okapi):
    def _calc_idf(self, nd: dict[str, int]) -> None:
        # Okapi's own idf makes a match worth nothing, or less, in a thread of one or two.
        for term, documents in nd.items():
            self.idf[term] = math.log(1 + (self.corpus_size - documents + 0.5) / (documents + 0.5))


class Bm25Index:
    def __init__(self, documents: Sequence[Sequence[str]]) -> None:
        self._size = len(documents)
        self._postings = defaultdict(list)
        for position, terms in enumerate(documents):
            for term in set(terms):
                self._postings[term].append(position)
        if self._postings:
            self._bm25 = _PositiveBm25(documents)
            self._bm25.doc_len = np.array(self._bm25.doc_len)

    def scores(self, query: Iterable[str]) -> Array:
        """Visits only the documents that hold each term, where the library would visit all."""
        scores = np.zeros(self._size)
        for term in query:
            if holders := self._postings.get(term):
                scores[holders] += self._bm25.get_batch_scores([term], holders)
        return scores
