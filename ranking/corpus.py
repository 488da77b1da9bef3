"""What a ranker may know about threads other than the one it is scoring."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import Protocol


class Corpus(Protocol):
    def term_probabilities(self, terms: Collection[str]) -> Mapping[str, float]:
        """Each term's share of all the terms in all articles and comments."""

    def posted_elsewhere(self, fingerprints: Collection[str], article_key: str) -> set[str]:
        """Those of the comment fingerprints that also occur under another article."""


class MemoryCorpus:
    """The threads of the file at hand."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._total = 0
        self._articles: defaultdict[str, set[str]] = defaultdict(set)

    def add(self, article_key: str, counts: Counter[str], fingerprints: Collection[str]) -> None:
        self._counts.update(counts)
        self._total += counts.total()
        for fingerprint in fingerprints:
            self._articles[fingerprint].add(article_key)

    def term_probabilities(self, terms: Collection[str]) -> Mapping[str, float]:
        return {term: self._counts[term] / (self._total or 1) for term in terms}

    def posted_elsewhere(self, fingerprints: Collection[str], article_key: str) -> set[str]:
        return {
            fingerprint
            for fingerprint in fingerprints
            if any(key != article_key for key in self._articles.get(fingerprint, ()))
        }
