"""What a model may learn from."""

from collections.abc import Iterable

from django.db.models import Count, Max

from annotation.models import Label, SetArticle, TestSet
from annotation.sets.exchange import threads_of
from core.hashing import digest
from crawling.models import Comment
from crawling.store import article_id_at
from picks.judged import Fields, judged_threads
from picks.models import Decision, RelatedMark
from ranking.reading import Sources, read_together
from ranking.toolkit import Toolkit


def stored_sources(toolkit: Toolkit, kind: str, language: str = "") -> Sources:
    """No article of any test set is among them."""
    testing = SetArticle.objects.filter(test_set__for_training=False)
    building = TestSet.objects.filter(for_training=False, state=TestSet.State.BUILDING)
    kept_out = {
        *_stored_ids(testing),
        *(pk for recipe in building.values_list("recipe", flat=True) for pk in recipe["articles"]),
    }
    # CLM also learns from threads that nobody judged.
    by_source = judged_threads(kept_out, _training_labels(), with_unjudged=kind == "clm")
    return {
        source.name: read_together(threads, toolkit, language or source.language)
        for source, threads in by_source.items()
    }


def state_of_judgments() -> str:
    """Changes when there is something new to learn from."""
    decisions = Decision.objects.standing().aggregate(Count("pk"), Max("pk"))
    labels = Label.objects.filter(item__test_set__for_training=True).aggregate(Max("answered_at"))
    labels |= RelatedMark.objects.aggregate(Max("marked_at"))
    source_picks = Comment.objects.filter(pick=True).count()
    return digest(repr([decisions, labels, source_picks]))


def _stored_ids(copies: Iterable[SetArticle]) -> Iterable[int]:
    """By address too, as an imported set may be older than the crawl that stored its articles."""
    for copy in copies:
        yield from filter(None, (copy.article_id, article_id_at(copy.url)))


def _training_labels() -> dict[int, dict[str, Fields]]:
    labels: dict[int, dict[str, Fields]] = {}
    for test_set in TestSet.objects.filter(for_training=True).order_by("pk"):
        for copy, thread, _ in threads_of(test_set):
            given = {
                c.id: {"text": c.text, "label": c.label}
                for c in thread.comments
                if c.label is not None
            }
            if copy.article_id and given:
                labels.setdefault(copy.article_id, {}).update(given)
    return labels
