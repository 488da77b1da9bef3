"""Fits `blend` on judged threads, and on nothing else."""

from collections.abc import Collection, Sequence

import numpy as np

from core.errors import UserError
from ranking.blend.model import Blend, Variant, merit_signals
from ranking.blend.signals import RELATIVE_TO_THREAD, signals_of, topic_context
from ranking.blend.topic import fit_topic
from ranking.judgments import merits, trait_share
from ranking.linear import Linear, Signals
from ranking.logistic import Prior, Targets, fit_logistic
from ranking.reading import Reading, Sources, all_readings

LEAST_EXAMPLES = 20
SUBSTANCE = ("evidence", "personal_story", "solution")
TRAIT_PRIORS = {
    "length": Prior(1.0),
    **dict.fromkeys(("style", "cues", "phrases"), Prior(0.045)),
    "manner": Prior(0.016),
}
MERIT_PRIORS = {
    # Editors judge mostly long comments, which alone would never teach that short ones are poor.
    "length": Prior(0.15, expected=1.0, never_negative=True),
    **dict.fromkeys(("style", "cues"), Prior(0.036)),
    "phrases": Prior(0.063),
    "manner": Prior(0.014),
    "meaning": Prior(0.011),
    # These are shown to editors as reasons, so more of one must not lower the score.
    **dict.fromkeys((*RELATIVE_TO_THREAD, *SUBSTANCE), Prior(0.09, never_negative=True)),
}
# Crowd workers' "constructive" is an easier call than an editor's pick, and tells less.
WEIGHT_AND_SHARPNESS = {"constructive": (0.15, 2.5)}
GOOD_COMMENTS_BELOW_FLOOR = 0.1


def fit_blend(sources: Sources, without: Collection[str] = ()) -> Blend:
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
        trained_on=sorted({reading.short_key for reading in all_readings(sources)}),
    )


def _count_judged(sources: Sources) -> tuple[int, int]:
    verdicts = [
        merit.good for reading in all_readings(sources) for merit in merits(reading.thread) if merit
    ]
    return sum(verdicts), len(verdicts) - sum(verdicts)


def _fit_variant(sources: Sources, without: Collection[str], *, with_encoder: bool) -> Variant:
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
    )

    topic = fit_topic(all_readings(sources), without, with_encoder=with_encoder)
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
