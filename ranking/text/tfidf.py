from collections import Counter
from collections.abc import Sequence

import numpy as np

from ranking.arrays import Array
from ranking.text.term_table import TermTable


def tfidf_cosines(query: Sequence[str], table: TermTable) -> Array:
    """Document frequencies are taken over the documents and the query, with add-one smoothing."""

    def idf(holders: Array | int) -> Array:
        return 1 + np.log((table.size + 2) / (holders + 1))

    in_query = table.counts_in(query)
    rarity = idf(table.holders + (in_query > 0))
    wanted = in_query * rarity
    unmatched = np.array([n for term, n in Counter(query).items() if term not in table.ids])
    query_length = np.linalg.norm(np.concatenate([wanted, unmatched * idf(1)]))
    weights = table.uses * rarity[table.term]
    lengths = np.sqrt(table.sums(weights**2)) * query_length
    return table.sums(weights * wanted[table.term]) / np.where(lengths, lengths, 1)
