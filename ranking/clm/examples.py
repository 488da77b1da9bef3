"""The training set, by the three strategies of thesis 4.3."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from ranking.judgments import editors_picks
from ranking.rankers import tfidf
from ranking.reading import Reading, Sources, all_readings
from ranking.text.segments import HEADLINE
from ranking.text.tfidf import tfidf_cosines

TFIDF_MOST = 10
# In a small thread even the lowest-ranked comment is on topic, and would be a false negative.
COMMENTS_PER_TFIDF_EXAMPLE = 10
THESIS_PICKS = range(2, 6)
THESIS_COMMENTS = 50


@dataclass(frozen=True)
class Text:
    article: str
    """The key of the article that it comes from."""
    words: str
    kind: Literal["headline", "passage", "comment"] = "comment"


@dataclass(frozen=True)
class Example:
    anchor: Text
    """Goes to the article encoder; the other two go to the comment encoder."""
    positive: Text
    negative: Text | None = None


def passes_thesis_filter(reading: Reading) -> bool:
    picks = len(editors_picks(reading.thread))
    return picks in THESIS_PICKS and len(reading.texts) >= THESIS_COMMENTS


def from_picks(readings: Sequence[Reading], rng: random.Random) -> Iterator[Example]:
    """Both orders. The picks of the batch's other articles are the negatives."""
    for reading in readings:
        for position in editors_picks(reading.thread):
            if reading.passages and reading.texts[position]:
                article, pick = _pair(reading, position)
                yield Example(article, pick)
                yield Example(pick, article)


def from_passages(readings: Sequence[Reading], rng: random.Random) -> Iterator[Example]:
    """Openings and endings are alike whatever the subject, so they are never negatives."""
    bodies = [
        [Text(reading.key, p.text, "passage") for p in reading.passages if p.paragraph != HEADLINE]
        for reading in readings
    ]
    with_middles = [body for body in bodies if len(body) > 2]
    for body in bodies:
        for passage, following in pairwise(body):
            drawn = rng.sample(with_middles, min(2, len(with_middles)))
            others = [other for other in drawn if other[0].article != passage.article]
            yield Example(passage, following, rng.choice(others[0][1:-1]) if others else None)


def from_tfidf(readings: Sequence[Reading], rng: random.Random) -> Iterator[Example]:
    """The comments that TF-IDF ranks highest, against those it ranks lowest."""
    for reading in readings:
        scores = tfidf.score(reading).values
        picks = set(editors_picks(reading.thread))
        usable = [at for at, text in enumerate(reading.texts) if text and reading.visible[at]]
        rng.shuffle(usable)
        best_first = sorted(usable, key=lambda position: -scores[position])
        worst_first = [position for position in reversed(best_first) if position not in picks]
        wanted = min(TFIDF_MOST, len(usable) // COMMENTS_PER_TFIDF_EXAMPLE)
        for top, bottom in zip(best_first[:wanted], worst_first, strict=False):
            if scores[top] > scores[bottom]:
                yield Example(*_pair(reading, top), Text(reading.key, reading.texts[bottom]))


STRATEGIES = {"picks": from_picks, "passages": from_passages, "tfidf": from_tfidf}


def build_examples(
    sources: Sources, strategies: Sequence[str], seed: int
) -> dict[str, list[Example]]:
    """Examples by source, without the sources that yield none."""
    rng = random.Random(seed)
    source_of = {reading.key: name for name, readings in sources.items() for reading in readings}
    everything = all_readings(sources)
    examples: dict[str, list[Example]] = {}
    for strategy in strategies:
        for example in STRATEGIES[strategy](everything, rng):
            examples.setdefault(source_of[example.anchor.article], []).append(example)
    return examples


def _pair(reading: Reading, position: int) -> tuple[Text, Text]:
    """An article does not fit the window, so its passage nearest the comment stands for it."""
    nearest = tfidf_cosines(reading.terms[position], reading.passage_table).argmax()
    passage = reading.passages[nearest]
    article = Text(
        reading.key, passage.text, "headline" if passage.paragraph == HEADLINE else "passage"
    )
    return article, Text(reading.key, reading.texts[position])
