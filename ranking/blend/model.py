"""The fitted blend, and how it scores."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from pydantic import BaseModel

from ranking.arrays import Array, log_sigmoid
from ranking.blend.signals import relative_to_thread, signals_of, topic_context
from ranking.coefficients import Coefficients
from ranking.linear import Linear, Signals
from ranking.reading import Reading
from ranking.scores import Scores

# The topic model is fitted on as many strays as genuine comments; in a real thread they are rare.
ON_TOPIC_LOG_ODDS = {"text": 0.5, "headline": 1.5}
LEAST_OWN_SHARE = 0.55
LEAST_NEW_TERMS = 0.2


class Variant(BaseModel):
    traits: dict[str, Linear]
    merit: Linear
    topic: dict[str, Linear]
    """By `topic_context`."""
    floor: float
    """The least score worth suggesting."""

    def score(self, signals: Signals, context: str | None) -> Scores:
        parts = self.merit.parts(merit_signals(signals, self.traits))
        on_topic = np.ones(len(signals.trust), dtype=bool)
        if context in self.topic:
            odds = self.topic[context].logits(signals) + ON_TOPIC_LOG_ODDS[context]
            parts["off_topic"] = log_sigmoid(odds)
            on_topic = odds > 0
        values = np.sum(list(parts.values()), axis=0)
        return Scores(values, on_topic & (values >= self.floor), parts)


class Blend(Coefficients):
    file_name = "blend.json"

    full: Variant | None
    plain: Variant
    """For other languages than English, and for when there is no encoder."""
    trained_on: list[str]
    """The start of each training article's key."""

    def score(self, reading: Reading) -> Scores:
        own = reading.unpadded
        variant = self.full if self.full and reading.uses_encoder else self.plain
        signals = signals_of(own, with_encoder=variant is self.full)
        scores = variant.score(signals, topic_context(reading))
        says_something_new = signals.columns["overlap"] <= 1 - LEAST_NEW_TERMS
        good_enough = scores.good_enough & says_something_new & ~_is_padded(reading)
        return Scores(scores.values, good_enough, scores.parts)


def merit_signals(signals: Signals, traits: Mapping[str, Linear]) -> Signals:
    """Adds each trait as far as the wording shows it: length is a signal of its own."""
    shown = {
        trait: np.sum([part for name, part in head.parts(signals).items() if name != "length"], 0)
        for trait, head in traits.items()
    }
    return relative_to_thread(signals) | shown


def _is_padded(reading: Reading) -> Array:
    """Word pairs catch repetition that is varied just enough to survive curation."""
    return np.array(
        [
            len(set(pairwise(own))) < LEAST_OWN_SHARE * (len(words) - 1)
            for own, words in zip(reading.unpadded.words, reading.words, strict=True)
        ],
        dtype=bool,
    )
