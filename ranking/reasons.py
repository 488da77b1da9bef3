"""Says why a comment was suggested, in terms that an editor can check."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ranking.arrays import Array
from ranking.encoder.base import MEANING, base_encoder
from ranking.reading import Reading
from ranking.scores import Scores
from ranking.text.bm25 import Bm25Index
from ranking.text.english import WORD_CUES
from ranking.text.segments import HEADLINE
from ranking.text.term_table import TermTable

SIGNALS_SHOWN = 4
TERMS_SHOWN = 5
LEAST_LIFT = 0.05
LEAST_LIKENESS = 0.2
DETAIL = "Goes into detail"
# Each reason is the sum of these parts of the score.
REASONS = {
    DETAIL: ("length", "new_terms"),
    "Close to the story": ("dlm", "clm", "passage"),
    "Central to the discussion": ("discussion",),
    "Gives evidence": ("evidence",),
    "Speaks from experience": ("personal_story",),
    "Proposes something": ("solution",),
    "Written like past picks": ("style", "cues", "phrases", "manner", "meaning"),
}

# The substance heads read a comment's whole tone. Their claim is made only if the editor can
# find a word for it.
BORNE_OUT_BY = {
    "Gives evidence": ("evidence", "causes", "time"),
    "Speaks from experience": ("oneself", "family"),
    "Proposes something": ("proposals", "conditions"),
}


@dataclass(frozen=True)
class Reasons:
    paragraph: int | None
    """The one it speaks to, counted from 1; 0 is the headline."""
    adds: list[str]
    """Words that the article lacks."""
    signals: list[str]
    """What lifted its score most above the rest."""


def nearest_paragraphs(reading: Reading, wanted: Array) -> list[int | None]:
    """None where not wanted or nothing is near. The headline counts only if it is all there is."""
    own = reading.unpadded
    body = [at for at, passage in enumerate(own.passages) if passage.paragraph != HEADLINE]
    usable = body or list(range(len(own.passages)))
    nearest: list[int | None] = [None] * len(own.texts)
    if not usable:
        return nearest
    positions = np.flatnonzero(wanted)
    if own.uses_encoder:
        passages, least = own.passage_meanings[usable], LEAST_LIKENESS
        rows = (passages @ own.vectors[at, MEANING] for at in positions)
    else:
        index, least = Bm25Index(TermTable([own.passage_terms[at] for at in usable])), 0
        rows = (index.scores(dict.fromkeys(own.terms[at])) for at in positions)
    for at, likeness in zip(positions, rows, strict=True):
        if likeness.max() > least:
            nearest[at] = own.passages[usable[likeness.argmax()]].paragraph
    return nearest


def explain(
    reading: Reading, scores: Scores, paragraphs: list[int | None], positions: list[int]
) -> list[Reasons]:
    if not positions:
        return []
    own = reading.unpadded
    in_article = set(own.article_terms)
    lifts = {
        reason: _lift(np.sum(parts, axis=0), scores, against_all=reason == DETAIL)
        for reason, names in REASONS.items()
        if (parts := [scores.parts[name] for name in names if name in scores.parts])
    }

    def reasons_for(position: int) -> Reasons:
        lifted = sorted(lifts, key=lambda reason: -lifts[reason][position])
        lifted = [
            r
            for r in lifted
            if lifts[r][position] >= LEAST_LIFT and _is_borne_out(own, position, r)
        ]
        return Reasons(
            paragraph=paragraphs[position],
            adds=_added_words(own, position, in_article),
            signals=lifted[:SIGNALS_SHOWN],
        )

    return [reasons_for(position) for position in positions]


def _is_borne_out(own: Reading, position: int, reason: str) -> bool:
    if reason not in BORNE_OUT_BY:
        return True
    rates = dict(zip(WORD_CUES, own.word_cues[position], strict=True))
    return any(rates[cue] for cue in BORNE_OUT_BY[reason])


def _lift(part: Array, scores: Scores, *, against_all: bool) -> Array:
    """Against one-liners every good comment wins on every count, so it is set against its peers."""
    peers = part if against_all else part[scores.good_enough]
    # One more peer, a typical comment, gives a lone comment something to stand out from.
    return part - peers.sum() / (peers.size + 1)


def _added_words(own: Reading, position: int, in_article: set[str]) -> list[str]:
    """The rare new words that it dwells on, in the order it uses them."""
    as_written: dict[str, str] = {}
    for word in own.words[position]:
        for term in own.language.terms_of([word]):
            if term not in in_article and not word[0].isdigit():
                as_written.setdefault(term, word)
    if own.uses_encoder:
        encoder = base_encoder(own.toolkit.cache)
        rarity = {t: min(map(encoder.rarity, (t, word))) for t, word in as_written.items()}
    else:
        shares = own.corpus.term_probabilities(as_written.keys())
        rarity = {t: min(len(t), 8) / 2 - math.log(shares.get(t) or 1e-9) for t in as_written}
    uses = Counter(own.terms[position])
    best = sorted(as_written, key=lambda t: -rarity[t] - 2 * math.log(uses[t]))[:TERMS_SHOWN]
    return [word for term, word in as_written.items() if term in best]
