"""Long, well-written comments from other articles: what `longest` cannot keep out."""

import random
from collections.abc import Sequence

from crawling.threads import Comment
from ranking.corpus import MemoryCorpus
from ranking.judgments import editors_picks
from ranking.reading import Reading, read

LONG_WORDS = 120


class Intruders:
    def __init__(self, donors: Sequence[Reading], least_words: int = LONG_WORDS) -> None:
        def long_enough(donor: Reading, positions: Sequence[int]) -> list[tuple[str, str]]:
            texts = (donor.thread.comments[position].text for position in positions)
            return [(donor.key, text) for text in texts if len(text.split()) >= least_words]

        # Where nothing was picked, any long comment has to do.
        self._pool = [
            entry for donor in donors for entry in long_enough(donor, editors_picks(donor.thread))
        ] or [entry for donor in donors for entry in long_enough(donor, range(len(donor.texts)))]

    def added_to(self, reading: Reading, wanted: int, seed: int = 0) -> Reading:
        """The thread with up to that many intruders at its end.

        It is a corpus of its own, so that they cannot be told by being pasted.
        """
        rng = random.Random(f"{seed} {reading.key}")
        drawn = rng.sample(self._pool, min(len(self._pool), 20 * wanted))
        texts = [text for key, text in drawn if key != reading.key][:wanted]
        intruders = [Comment(id=f"intruder {n}", text=text) for n, text in enumerate(texts)]
        thread = reading.thread.with_comments([*reading.thread.comments, *intruders])
        corpus = MemoryCorpus()
        corpus.add(reading.key, reading.term_counts(), ())
        return read(thread, corpus, reading.toolkit, reading.language.code)
