"""All that IICON has to say about one thread. The command line and the jobs both call this."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ranking.reading import Reading
from ranking.reasons import Reasons, explain, nearest_paragraphs
from ranking.scores import Ranker, Scores
from ranking.screening import Screening, screen
from ranking.shortlist import SHORTLIST_LENGTH, choose


@dataclass(frozen=True)
class Assessment:
    scores: Scores
    screening: Screening
    shortlist: dict[int, Reasons]
    """By the comment's position in the thread, best first."""


def assess(
    reading: Reading,
    ranker: Ranker,
    length: int = SHORTLIST_LENGTH,
    warnings: Mapping[int, str] | None = None,
) -> Assessment:
    scores, screening = ranker(reading), screen(reading).corrected(warnings or {})
    allowed = reading.visible & ~screening.flagged & scores.good_enough
    paragraphs = nearest_paragraphs(reading, allowed)
    chosen = choose(reading, scores.values, allowed, paragraphs, length)
    reasons = explain(reading, scores, paragraphs, chosen)
    return Assessment(scores, screening, dict(zip(chosen, reasons, strict=True)))


def language_notes(readings: Iterable[Reading]) -> list[str]:
    return sorted({language_note(reading) for reading in readings} - {""})


def language_note(reading: Reading) -> str:
    """What was left out because the thread is not in English, or ""."""
    language = reading.language
    if language.is_english:
        return ""
    words = "stemmed in that language" if language.stems else "compared as written"
    return (
        f"The language is {language.name}, so words were {words} and the English-only signals "
        "were left out: meaning, substance, and the checks for rudeness and spam other than "
        "copy-paste."
    )
