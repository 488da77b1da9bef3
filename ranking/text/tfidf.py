import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ranking.arrays import Array


def tfidf_cosines(query: Sequence[str], documents: Sequence[Sequence[str]]) -> Array:
    """Document frequencies are taken over the documents and the query, with add-one smoothing."""
    holders = Counter(term for terms in [query, *documents] for term in set(terms))
    idf = {term: 1 + math.log((len(documents) + 2) / (held + 1)) for term, held in holders.items()}

    def unit_vector(terms: Sequence[str]) -> dict[str, float]:
        weights = {term: count * idf[term] for term, count in Counter(terms).items()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    wanted = unit_vector(query)
    return np.array(
        [
            sum(weight * wanted.get(term, 0.0) for term, weight in unit_vector(terms).items())
            for terms in documents
        ],
        dtype=float,
    )
