"""The comments under each of a story's tabs, as row ids in order."""

from collections.abc import Sequence
from typing import Any

from django.db.models import F, FilteredRelation, Q, QuerySet

from crawling.models import Article
from crawling.search import matching_in
from crawling.threads import Status
from picks.models import Verdict
from ranking.models import IS_FLAGGED, Ordering
from ranking.orderings import ordering_of
from ranking.rankers.registry import RANKERS

Ids = Sequence[int] | QuerySet[Any, int]

PLAIN_ORDERS = {
    "": ("Best first", [F("own_score__value").desc(nulls_last=True), "pk"]),
    "newest": ("Newest first", [F("posted").desc(nulls_last=True), "-pk"]),
    "oldest": ("Oldest first", [F("posted").asc(nulls_last=True), "pk"]),
}


def whole_thread(article: Article, sort: str, query: str) -> tuple[Ids, Ordering | None]:
    ordering = ordering_of(article, sort) if sort in RANKERS else None
    order: Any = PLAIN_ORDERS.get(sort, PLAIN_ORDERS[""])[1]
    # The condition adds nothing, but tells PostgreSQL that it need not read every score.
    own_score = FilteredRelation("score", condition=Q(score__article=article))
    comments = article.comments.filter(status=Status.VISIBLE).alias(own_score=own_score)
    ids: Ids = _ids(comments.order_by(*order))
    if ordering:
        visible = set(ids)
        ids = [pk for pk in ordering.comment_ids if pk in visible]
    if query:
        found = matching_in(article, query)
        ids = [pk for pk in ids if pk in found]
    return ids, ordering


def flagged(article: Article) -> QuerySet[Any, int]:
    scores = article.scores.filter(IS_FLAGGED, comment__status=Status.VISIBLE)
    return _ids(scores.order_by("-value", "pk"))


def decided(article: Article, verdict: Verdict) -> QuerySet[Any, int]:
    decisions = article.decisions.standing().filter(verdict=verdict).order_by("order", "pk")
    return decisions.values_list("comment_id", flat=True)


def _ids(rows: QuerySet[Any]) -> QuerySet[Any, int]:
    return rows.values_list("pk", flat=True)
