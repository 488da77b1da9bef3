"""Fits `blend` on judged threads, and on nothing else."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from core.errors import UserError
from ranking.blend.model import Blend, Variant, merit_signals
from ranking.blend.signals import signals_of, topic_context
from ranking.blend.topic import fit_topic
from ranking.judgments import merits, trait_share
from ranking.linear import Linear, Signals
from ranking.logistic import Targets, fit_logistic
from ranking.reading import Reading
from ranking.splits import SHORT_KEY

LEAST_EXAMPLES = 20
SUBSTANCE = ("evidence", "personal_story", "solution")
TRAIT_PRIORS = {"length": 1.0, "style": 0.05, "cues": 0.05, "phrases": 0.05, "manner": 0.02}
MERIT_PRIORS = {
    "length": 0.2,
    "style": 0.04,
    "cues": 0.04,
    "phrases": 0.07,
    "manner": 0.018,
    "meaning": 0.012,
    **dict.fromkeys(("dlm", "clm", "passage", "discussion", "new_terms"), 0.1),
    **dict.fromkeys(SUBSTANCE, 0.1),
}
# A reason shown to an editor must not be one that lowers the score.
NEVER_NEGATIVE = ("length", "dlm", "clm", "passage", "discussion", "new_terms", *SUBSTANCE)
# Crowd workers' "constructive" is an easier call than an editor's pick, and tells less.
WEIGHT_AND_SHARPNESS = {"constructive": (0.05, 3.0)}
GOOD_COMMENTS_BELOW_FLOOR = 0.1


def fit_blend(sources: Mapping[str, Sequence[Reading]], without: Collection[str] = ()) -> Blend:
    """`without` names signals to leave out, to measure what they add."""
    english = {
        name: [reading for reading in readings if reading.uses_encoder]
        for name, readings in sources.items()
    }
    good, poor = _count_judged(sources)
    if min(good, poor) < LEAST_EXAMPLES:
        raise UserError(
            f"Training needs at least {LEAST_EXAMPLES} good comments (picked, approved or "
            f"labelled 3 and up) and {LEAST_EXAMPLES} others that were judged. "
            f"There are {good} and {poor}."
        )
    enough_english = min(_count_judged(english)) >= LEAST_EXAMPLES
    return Blend(
        full=_fit_variant(english, without, with_encoder=True) if enough_english else None,
        plain=_fit_variant(sources, without, with_encoder=False),
        trained_on=sorted({r.key[:SHORT_KEY] for readings in sources.values() for r in readings}),
    )


def _count_judged(sources: Mapping[str, Sequence[Reading]]) -> tuple[int, int]:
    verdicts = [
        merit.good
        for readings in sources.values()
        for reading in readings
        for merit in merits(reading.thread)
        if merit
    ]
    return sum(verdicts), len(verdicts) - sum(verdicts)


def _fit_variant(
    sources: Mapping[str, Sequence[Reading]], without: Collection[str], *, with_encoder: bool
) -> Variant:
    named = [(name, r) for name, rs in sources.items() for r in rs if any(merits(r.thread))]
    readings = [reading for _, reading in named]
    signals = [signals_of(reading.unpadded, with_encoder=with_encoder) for reading in readings]
    traits = _fit_traits(readings, signals) if with_encoder else {}

    judged = [(name, merit) for name, reading in named for merit in merits(reading.thread)]
    is_judged = np.array([merit is not None for _, merit in judged])
    good = np.array([merit.good for _, merit in judged if merit])
    groups = np.array([f"{name} {merit.field}" for name, merit in judged if merit])
    weights, sharpness = np.array(
        [WEIGHT_AND_SHARPNESS.get(merit.field, (1.0, 1.0)) for _, merit in judged if merit]
    ).T
    with_traits = [merit_signals(thread_signals, traits) for thread_signals in signals]
    priors = {
        name: prior
        for name, prior in MERIT_PRIORS.items()
        if name in with_traits[0].columns and name not in without
    }
    merit = fit_logistic(
        Signals.stack(with_traits, priors).rows(is_judged),
        Targets(good.astype(float), weights, groups, sharpness),
        priors,
        NEVER_NEGATIVE,
    )

    everything = [reading for readings in sources.values() for reading in readings]
    topic = fit_topic(everything, without, with_encoder=with_encoder)
    variant = Variant(traits=traits, merit=merit, topic=topic, floor=0.0)
    values = np.concatenate(
        [variant.score(s, topic_context(r)).values for r, s in zip(readings, signals, strict=True)]
    )
    floor = np.quantile(values[is_judged][good], GOOD_COMMENTS_BELOW_FLOOR)
    return variant.model_copy(update={"floor": round(float(floor), 4)})


def _fit_traits(readings: Sequence[Reading], signals: Sequence[Signals]) -> dict[str, Linear]:
    comments = [comment for reading in readings for comment in reading.thread.comments]
    stacked = Signals.stack(signals, TRAIT_PRIORS)
    heads = {}
    for trait in SUBSTANCE:
        shares = np.array([trait_share(comment, trait) for comment in comments], dtype=float)
        known = ~np.isnan(shares)
        if np.count_nonzero(shares[known]) >= LEAST_EXAMPLES:
            heads[trait] = fit_logistic(stacked.rows(known), Targets(shares[known]), TRAIT_PRIORS)
    return heads
