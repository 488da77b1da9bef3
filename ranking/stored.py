"""The vector store and the corpus, kept in the database."""

from collections import Counter
from collections.abc import Collection, Mapping

from django.db import connection, transaction

from core.batches import in_batches
from crawling.models import Article
from ranking.models import MAX_TERM_LENGTH, CountedTerms, Score, TermCount, Vector

ALL_TERMS = ""
# The ORM's upsert can overwrite a value but cannot add to it.
ADD_OCCURRENCES = """
    INSERT INTO ranking_termcount (term, occurrences) VALUES (%s, %s)
    ON CONFLICT (term)
    DO UPDATE SET occurrences = ranking_termcount.occurrences + excluded.occurrences
"""


class StoredVectors:
    def find(self, encoder: str, hashes: Collection[str]) -> dict[str, bytes]:
        rows = Vector.objects.filter(encoder=encoder).values_list("text_hash", "values")
        return {
            text_hash: bytes(values)
            for batch in in_batches(hashes)
            for text_hash, values in rows.filter(text_hash__in=batch)
        }

    def save(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        rows = [
            Vector(encoder=encoder, text_hash=key, values=vectors[key]) for key in sorted(vectors)
        ]
        Vector.objects.bulk_create(rows, ignore_conflicts=True)


class StoredCorpus:
    @transaction.atomic
    def count(self, article: Article, counts: Counter[str]) -> None:
        """Makes these the thread's share of the corpus. Safe to repeat."""
        now = Counter({term: n for term, n in counts.items() if len(term) <= MAX_TERM_LENGTH})
        now[ALL_TERMS] = now.total()
        counted, _ = CountedTerms.objects.select_for_update().get_or_create(article=article)
        change = now.copy()
        change.subtract(counted.counts)
        with connection.cursor() as cursor:
            # In a fixed order, or two workers could each wait for a row that the other holds.
            cursor.executemany(ADD_OCCURRENCES, sorted(item for item in change.items() if item[1]))
        counted.counts = now
        counted.save()

    def term_probabilities(self, terms: Collection[str]) -> Mapping[str, float]:
        rows = TermCount.objects.values_list("term", "occurrences")
        found = dict(
            row for batch in in_batches([ALL_TERMS, *terms]) for row in rows.filter(pk__in=batch)
        )
        total = found.pop(ALL_TERMS, 0) or 1
        return {term: occurrences / total for term, occurrences in found.items()}

    def posted_elsewhere(self, fingerprints: Collection[str], article_key: str) -> set[str]:
        rows = Score.objects.exclude(article__key=article_key).values_list("fingerprint", flat=True)
        return {
            fingerprint
            for batch in in_batches(fingerprints)
            for fingerprint in rows.filter(fingerprint__in=batch).distinct()
        }
