"""What `blend` looks at. Nothing here reads votes, times, authors or picks."""

import math
from itertools import pairwise

import numpy as np

from ranking.arrays import Array, unit_rows
from ranking.encoder.base import MANNER, MEANING
from ranking.linear import Signals
from ranking.rankers import dlm, tfidf
from ranking.reading import Reading
from ranking.similarity import best_passage_scores
from ranking.text.english import PHRASES_WIDTH, phrase_cues_of
from ranking.text.segments import HEADLINE
from ranking.text.term_table import TermTable

# Length is counted in different words, which repetition cannot raise. Past the last step,
# more of them earn nothing.
LENGTH_STEPS = np.log([1, 10, 18, 30, 48, 75, 115, 180])
FULLY_TRUSTED_LENGTH = 75
# These depend on how much article text there is, so only their spread in a thread is merit.
RELATIVE_TO_THREAD = ("dlm", "clm", "passage", "discussion", "new_terms")


def topic_context(reading: Reading) -> str | None:
    """What there is to be on topic about. Similarity to each runs on a scale of its own."""
    if any(passage.paragraph != HEADLINE for passage in reading.passages):
        return "text"
    return "headline" if reading.passages else None


def signals_of(reading: Reading, *, with_encoder: bool) -> Signals:
    """`reading` must be unpadded."""
    length = np.array([len(set(words)) for words in reading.words], dtype=float)
    table = reading.term_table
    distinct = table.sums(np.ones(len(table.term)))
    shared = table.sums(table.counts_in(reading.article_terms)[table.term] > 0)
    columns = {
        "length": np.column_stack(
            [np.clip(np.log1p(length), low, high) for low, high in pairwise(LENGTH_STEPS)]
        ),
        "style": reading.style,
        "dlm": dlm.score(reading).values,
        "tfidf": np.sqrt(tfidf.score(reading).values),
        "overlap": shared / (distinct + 1),
        "log_length": np.log1p(length),
        "vocabulary": _shared_vocabulary(table, distinct, length * reading.visible),
        "new_terms": np.log1p(np.minimum(distinct - shared, 100)),
    }
    if with_encoder:
        meanings = reading.vectors[:, MEANING]
        typed = (comment.text for comment in reading.thread.comments)
        phrases = list(map(phrase_cues_of, reading.texts, typed))
        columns |= {
            "cues": reading.word_cues,
            "phrases": np.array(phrases, dtype=float).reshape(len(phrases), PHRASES_WIDTH),
            "meaning": meanings,
            "manner": reading.vectors[:, MANNER],
            "clm": meanings @ unit_rows(reading.passage_meanings.sum(axis=0)),
            "passage": best_passage_scores(meanings, reading.passage_meanings),
            "discussion": _closeness_to_the_rest(meanings, np.sqrt(length) * reading.visible),
        }
    return Signals(columns, np.sqrt(np.minimum(1, length / FULLY_TRUSTED_LENGTH)))


def relative_to_thread(signals: Signals) -> Signals:
    weights = signals.trust**2
    return signals | {
        name: values - weights @ values / (weights.sum() or 1)
        for name, values in signals.columns.items()
        if name in RELATIVE_TO_THREAD
    }


def _shared_vocabulary(table: TermTable, distinct: Array, weights: Array) -> Array:
    """How widely the thread uses each comment's terms, against what is usual in the thread."""
    spread = table.sums(np.log(table.holders[table.term])) / (distinct + 1)
    return (spread - weights @ spread / (weights.sum() or 1)) / math.log(len(distinct) + 2)


def _closeness_to_the_rest(meanings: Array, weights: Array) -> Array:
    weighted = meanings * weights[:, None]
    return (meanings * unit_rows(weighted.sum(axis=0) - weighted)).sum(axis=1)
