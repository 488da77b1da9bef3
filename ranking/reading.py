"""A thread as the models read it. Each view is worked out once, when first needed."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from core.hashing import digest
from crawling.addresses import article_key
from crawling.curation import curate
from crawling.curation.cleaning import clean
from crawling.curation.padding import without_padding
from crawling.curation.remembering import remembered
from crawling.curation.runs import RUN_LENGTH, words_of
from crawling.threads import Status, Thread
from ranking.arrays import Array
from ranking.corpus import Corpus, MemoryCorpus
from ranking.encoder.base import MEANING
from ranking.splits import SHORT_KEY
from ranking.text.english import WORD_CUES, word_cues_of
from ranking.text.language import Language, detect_language, language_named
from ranking.text.segments import Passage, passages_of
from ranking.text.style import STYLE_WIDTH, style_of
from ranking.text.term_table import TermTable
from ranking.toolkit import Toolkit


@dataclass(frozen=True)
class Reading:
    thread: Thread
    texts: list[str]
    """Each comment, curated."""
    passages: list[Passage]
    language: Language
    corpus: Corpus
    toolkit: Toolkit

    @cached_property
    def key(self) -> str:
        return article_key(self.thread.url)

    @property
    def short_key(self) -> str:
        """How a model lists the articles that it was trained on."""
        return self.key[:SHORT_KEY]

    @cached_property
    def unpadded(self) -> "Reading":
        """The same thread without repetition or pasted article text."""
        article = "\n".join(passage.text for passage in self.passages)
        return replace(self, texts=without_padding(self.texts, article))

    @cached_property
    def visible(self) -> Array:
        return np.array([comment.is_visible for comment in self.thread.comments], dtype=bool)

    @cached_property
    def words(self) -> list[tuple[str, ...]]:
        return [words_of(text) for text in self.texts]

    @cached_property
    def terms(self) -> list[tuple[str, ...]]:
        return [self.language.terms(text) for text in self.texts]

    @cached_property
    def term_table(self) -> TermTable:
        return TermTable(self.terms)

    @cached_property
    def style(self) -> Array:
        rows = [style_of(text) for text in self.texts]
        return np.array(rows).reshape(len(rows), STYLE_WIDTH)

    @cached_property
    def word_cues(self) -> Array:
        rows = [word_cues_of(text) for text in self.texts]
        return np.array(rows).reshape(len(rows), len(WORD_CUES))

    @cached_property
    def passage_terms(self) -> list[tuple[str, ...]]:
        return [self.language.terms(passage.text) for passage in self.passages]

    @cached_property
    def passage_table(self) -> TermTable:
        return TermTable(self.passage_terms)

    @cached_property
    def article_terms(self) -> list[str]:
        return list(chain.from_iterable(self.passage_terms))

    @cached_property
    def fingerprints(self) -> list[str]:
        """Equal for pasted copies whatever their case, numbers and marks; "" for a short text."""
        # People take a comment down in order to post it again.
        return [
            "" if comment.status == Status.REMOVED else _fingerprint(comment.text)
            for comment in self.thread.comments
        ]

    @property
    def distinct_fingerprints(self) -> set[str]:
        return set(self.fingerprints) - {""}

    @property
    def uses_encoder(self) -> bool:
        """The base encoder, and all that was fitted on it, knows only English."""
        return self.toolkit.has_encoder and self.language.is_english

    @cached_property
    def vectors(self) -> Array:
        return self.toolkit.embed(self.texts)

    @cached_property
    def passage_meanings(self) -> Array:
        return self.toolkit.embed([passage.text for passage in self.passages])[:, MEANING]

    def texts_to_encode(self) -> list[str]:
        """What the default ranker and the screening will ask the base encoder for."""
        passages = [passage.text for passage in self.passages]
        return [*self.unpadded.texts, *passages] if self.uses_encoder else []

    def comment_counts(self) -> Counter[str]:
        """How many comments have each term. The empty term counts them all."""
        counts = Counter(chain.from_iterable(map(set, self.terms)))
        counts[""] = sum(map(bool, self.terms))
        return counts

    def term_counts(self) -> Counter[str]:
        return Counter(chain(self.article_terms, *self.unpadded.terms))


# Threads by where they came from: a file, or a stored source.
Sources = Mapping[str, Sequence[Reading]]


def all_readings(sources: Sources) -> list[Reading]:
    return list(chain.from_iterable(sources.values()))


def read(thread: Thread, corpus: Corpus, toolkit: Toolkit, language: str = "") -> Reading:
    texts, passages = curate(thread), passages_of(thread)
    sample = chain((passage.text for passage in passages), texts)
    spoken = language_named(language) if language else detect_language(sample)
    return Reading(thread, texts, passages, spoken, corpus, toolkit)


def read_together(threads: Iterable[Thread], toolkit: Toolkit, language: str = "") -> list[Reading]:
    """Reads threads as one another's corpus."""
    corpus = MemoryCorpus()
    readings = [read(thread, corpus, toolkit, language) for thread in threads]
    # Copies, so that a large file's words and terms are not all held at once.
    for reading in map(replace, readings):
        corpus.add(reading.key, reading.term_counts(), reading.distinct_fingerprints)
    return readings


@remembered
def _fingerprint(text: str) -> str:
    words = [word for word in words_of(clean(text)) if not word.isdigit()]
    return digest(" ".join(words)) if len(words) >= RUN_LENGTH else ""
