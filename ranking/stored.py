"""The vector store and the corpus, kept in the database."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from django.db import connection, transaction

from core.batches import in_batches
from core.hashing import digest
from crawling.models import Article
from ranking.models import MAX_TERM_LENGTH, CountedTerms, Score, TermCount, Vector
from ranking.related.profiles import rarity

ALL_TERMS = ""
# The ORM's upsert can overwrite a value but cannot add to it.
ADD_OCCURRENCES = """
    INSERT INTO ranking_termcount (term, occurrences, comments) VALUES (%s, %s, %s)
    ON CONFLICT (term)
    DO UPDATE SET occurrences = ranking_termcount.occurrences + excluded.occurrences,
        comments = ranking_termcount.comments + excluded.comments
"""


class StoredVectors:
    def __init__(self, article_id: int | None = None) -> None:
        self._article_id = article_id

    def find(self, encoder: str, hashes: Collection[str]) -> dict[str, bytes]:
        rows = Vector.objects.filter(encoder=encoder).values_list("text_hash", "values")
        return {
            text_hash: bytes(values)
            for batch in in_batches(hashes)
            for text_hash, values in rows.filter(text_hash__in=batch)
        }

    def save(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        shared = {"encoder": encoder, "article_id": self._article_id}
        rows = [Vector(text_hash=key, values=vectors[key], **shared) for key in sorted(vectors)]
        Vector.objects.bulk_create(rows, ignore_conflicts=True)

    def keep_only(self, texts: Iterable[str]) -> None:
        """Of those that this article's scoring made."""
        own = Vector.objects.filter(article=self._article_id)
        unused = set(own.values_list("text_hash", flat=True)).difference(map(digest, texts))
        for batch in in_batches(unused):
            own.filter(text_hash__in=batch).delete()


class StoredCorpus:
    @transaction.atomic
    def count(self, article: Article, counts: Counter[str], comment_counts: Counter[str]) -> None:
        """Makes these the thread's share of the corpus. Safe to repeat."""
        now, holders = (
            Counter({term: n for term, n in some.items() if len(term) <= MAX_TERM_LENGTH})
            for some in (counts, comment_counts)
        )
        now[ALL_TERMS] = now.total()
        counted, _ = CountedTerms.objects.select_for_update().get_or_create(article=article)
        was, held = Counter(counted.counts), Counter(counted.comment_counts)
        changes = (
            (t, now[t] - was[t], holders[t] - held[t]) for t in {*now, *was, *holders, *held}
        )
        with connection.cursor() as cursor:
            # In a fixed order, or two workers could each wait for a row that the other holds.
            cursor.executemany(ADD_OCCURRENCES, sorted(row for row in changes if any(row[1:])))
        for dropped in in_batches({*was, *held} - {*now, *holders}):
            TermCount.objects.filter(pk__in=dropped, occurrences=0, comments=0).delete()
        counted.counts, counted.comment_counts = now, holders
        counted.save()

    def term_probabilities(self, terms: Collection[str]) -> Mapping[str, float]:
        found = _counts_of(terms, "occurrences")
        total = found.pop(ALL_TERMS, 0) or 1
        return {term: occurrences / total for term, occurrences in found.items()}

    def rarities(self, terms: Collection[str]) -> Mapping[str, float]:
        found = _counts_of(terms, "comments")
        return {term: rarity(found.get(term, 0), found.get(ALL_TERMS, 0)) for term in terms}

    def size(self) -> int:
        """In comments."""
        return _counts_of((), "comments").get(ALL_TERMS, 0)

    def posted_elsewhere(self, fingerprints: Collection[str], article_key: str) -> set[str]:
        rows = Score.objects.exclude(article__key=article_key).values_list("fingerprint", flat=True)
        return {
            fingerprint
            for batch in in_batches(fingerprints)
            for fingerprint in rows.filter(fingerprint__in=batch).distinct()
        }


def _counts_of(terms: Collection[str], column: str) -> dict[str, int]:
    rows = TermCount.objects.values_list("term", column)
    return dict(
        row for batch in in_batches([ALL_TERMS, *terms]) for row in rows.filter(pk__in=batch)
    )
