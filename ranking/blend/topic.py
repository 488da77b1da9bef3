"""Teaches relevance. Labelled threads hold no off-topic comments, so some are put in."""

from collections.abc import Collection, Sequence

import numpy as np

from ranking.blend.signals import signals_of, topic_context
from ranking.intruders import Intruders
from ranking.linear import Linear, Signals
from ranking.logistic import Prior, Targets, fit_logistic
from ranking.reading import Reading

CLOSENESS = ("dlm", "tfidf", "overlap", "vocabulary", "clm", "passage", "discussion")
# A long text comes close to anything by chance, so the model must know the length too.
PRIORS = dict.fromkeys(CLOSENESS, Prior(0.3, never_negative=True)) | {"log_length": Prior(0.5)}
# Short comments are seldom suggested, and many are off topic, so they would only confuse it.
LEAST_WORDS = 40
COMMENTS_PER_INTRUDER = 5
MOST_INTRUDERS = 40
LEAST_EXAMPLES = 10


def fit_topic(
    readings: Sequence[Reading], without: Collection[str], *, with_encoder: bool
) -> dict[str, Linear]:
    intruders = Intruders(readings, LEAST_WORDS)
    models = {}
    for context in ("text", "headline"):
        signals, genuine = [], []
        for reading in readings:
            if topic_context(reading) != context or len(reading.texts) < 2:
                continue
            wanted = min(MOST_INTRUDERS, 1 + len(reading.texts) // COMMENTS_PER_INTRUDER)
            mixed = intruders.added_to(reading, wanted).unpadded
            long_enough = np.array([len(words) >= LEAST_WORDS for words in mixed.words])
            signals.append(signals_of(mixed, with_encoder=with_encoder).rows(long_enough))
            genuine += list(np.flatnonzero(long_enough) < len(reading.texts))
        if min(sum(genuine), len(genuine) - sum(genuine)) < LEAST_EXAMPLES:
            continue
        priors = {n: p for n, p in PRIORS.items() if n in signals[0].columns and n not in without}
        share = np.mean(genuine)
        balanced = np.where(genuine, 0.5 / share, 0.5 / (1 - share))
        targets = Targets(np.array(genuine, dtype=float), balanced)
        models[context] = fit_logistic(Signals.stack(signals, priors), targets, priors)
    return models
