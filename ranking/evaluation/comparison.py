"""Runs rankers over the same threads. `evaluate` and the evaluation page both call this."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.output import counted
from ranking.arrays import Array
from ranking.blend.model import Blend
from ranking.blend.signals import topic_context
from ranking.clm.serving import trained_card
from ranking.evaluation.tallies import INTRUDERS_A_THREAD, Tally, tally_intruders, tally_ranking
from ranking.evaluation.truth import Truth
from ranking.intruders import Intruders
from ranking.rankers.registry import RANKERS
from ranking.reading import Reading
from ranking.toolkit import Toolkit


@dataclass(frozen=True)
class Trial:
    """One ranker on one thread."""

    scores: Array
    tally: Tally


def trials_on(
    reading: Reading, names: Iterable[str], truth: Truth | None, intruders: Intruders
) -> dict[str, Trial]:
    has_text = topic_context(reading) == "text"
    mixed = intruders.added_to(reading, INTRUDERS_A_THREAD) if has_text else None
    trials = {}
    for name in dict.fromkeys(names):
        scores = RANKERS[name](reading).values
        tally = tally_ranking(reading.thread, scores, truth) if truth else {}
        if mixed:
            tally |= tally_intruders(mixed, len(reading.texts), RANKERS[name])
        trials[name] = Trial(scores, tally)
    return trials


def training_articles(ranker: str, toolkit: Toolkit) -> set[str]:
    """The short keys of the articles that this ranker learned from."""
    model = toolkit.coefficients(Blend) if ranker == "blend" else None
    card = trained_card(toolkit.trained) if ranker == "clm" else None
    return {key for one in (model, card) if one for key in one.trained_on}


def flattery_notes(
    readings: Sequence[Reading], names: Iterable[str], toolkit: Toolkit
) -> list[str]:
    keys = {reading.short_key for reading in readings}
    return [
        f"{name} was trained on {counted(len(seen), 'article')} of these, so its figures here "
        "flatter it."
        for name in names
        if (seen := keys & training_articles(name, toolkit))
    ]
