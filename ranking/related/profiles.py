"""What is compared when two articles are."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from zlib import crc32

import numpy as np

from ranking.arrays import Array, unit_rows
from ranking.encoder.base import MEANING
from ranking.reading import Reading

Rarities = Callable[[Collection[str]], Mapping[str, float]]

# A sparse vector of unit length, with each term or person named by a hash.
SPARSE = np.dtype([("id", "<u4"), ("weight", "<f4")])
SPARSE_PARTS = ("commenters", "up_voters", "down_voters", "comment_terms", "content_terms", "terms")
# Beside the comments, which weigh 1. A headline alone says much less than they do.
CONTENT_WEIGHT, HEADLINE_WEIGHT = 1.0, 0.2


@dataclass(frozen=True)
class Profile:
    commenters: Array
    up_voters: Array
    down_voters: Array
    comment_terms: Array
    content_terms: Array
    terms: Array
    """Of the comments and the content together, as is `meaning`."""
    meaning: Array


def profile_of(
    reading: Reading, chosen: Sequence[int], rarities: Rarities, *, with_people: bool = True
) -> Profile:
    comments = [c for c in reading.thread.comments if with_people and c.is_visible and not c.parent]
    # The mean of the comments' TF-IDF vectors points the same way as their sum.
    said = Counter(chain.from_iterable(reading.terms[at] for at in chosen))
    written = Counter(reading.article_terms)
    rarity = rarities(said.keys() | written.keys())
    comment_terms, content_terms = (
        _sparse({term: count * rarity[term] for term, count in counts.items()})
        for counts in (said, written)
    )
    weight = CONTENT_WEIGHT if reading.thread.text else HEADLINE_WEIGHT
    weighted = content_terms.copy()
    weighted["weight"] *= weight
    meaning = np.zeros(MEANING.stop, dtype=np.float32)
    if reading.uses_encoder:
        vectors = reading.toolkit.embed([reading.texts[at] for at in chosen])[:, MEANING]
        meaning = _unit(
            _unit(vectors.sum(axis=0)) + weight * _unit(reading.passage_meanings.sum(axis=0))
        )
    return Profile(
        commenters=_people(comment.author for comment in comments),
        up_voters=_people(voter for comment in comments for voter in comment.up_by or ()),
        down_voters=_people(voter for comment in comments for voter in comment.down_by or ()),
        comment_terms=comment_terms,
        content_terms=content_terms,
        terms=_summed(np.concatenate([comment_terms, weighted])),
        meaning=meaning,
    )


def rarity(comments_with_it: int, comments: int) -> float:
    """The inverse document frequency, where the documents are comments."""
    return float(np.log((comments + 2) / (comments_with_it + 1)))


def id_of(name: str) -> int:
    return crc32(name.encode())


def _people(names: Iterable[str]) -> Array:
    return _sparse(dict.fromkeys(filter(None, names), 1.0))


def _sparse(weights: Mapping[str, float]) -> Array:
    return _summed(np.array([(id_of(name), weight) for name, weight in weights.items()], SPARSE))


def _summed(entries: Array) -> Array:
    ids, slots = np.unique(entries["id"], return_inverse=True)
    vector = np.empty(len(ids), SPARSE)
    vector["id"], vector["weight"] = ids, _unit(np.bincount(slots, entries["weight"]))
    return vector


def _unit(vector: Array) -> Array:
    return unit_rows(vector[None].astype(np.float32))[0]
