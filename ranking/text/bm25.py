import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from rank_bm25 import BM25Okapi

from ranking.arrays import Array
from ranking.text.term_table import TermTable


class _PositiveBm25(BM25Okapi):
    def _initialize(self, corpus: Sequence[Sequence[str]]) -> dict[str, int]:
        # The library counts a word at a time.
        self.corpus_size, self.doc_freqs = len(corpus), list(map(Counter, corpus))
        self.doc_len = np.array(list(map(len, corpus)))
        self.avgdl = self.doc_len.mean()
        return Counter(chain.from_iterable(self.doc_freqs))

    def _calc_idf(self, nd: dict[str, int]) -> None:
        # Okapi's own idf makes a match worth nothing, or less, in a thread of one or two.
        for term, documents in nd.items():
            self.idf[term] = math.log(1 + (self.corpus_size - documents + 0.5) / (documents + 0.5))


class Bm25Index:
    def __init__(self, table: TermTable) -> None:
        self._table = table
        if table.ids:
            self._bm25 = _PositiveBm25(table.documents)

    def scores(self, query: Iterable[str]) -> Array:
        """Visits only the documents that hold each term, where the library would visit all."""
        scores = np.zeros(self._table.size)
        for term in filter(self._table.ids.__contains__, query):
            holders = self._table.documents_with(term)
            scores[holders] += self._bm25.get_batch_scores([term], holders.tolist())
        return scores
