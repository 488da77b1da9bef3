"""What the desk shows. No query here is repeated for each row."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery

from core.hashing import digest
from crawling.models import Article, Comment
from crawling.threads import Status
from picks.models import Decision, Verdict
from ranking.models import Score
from ranking.screening import FLAGGED_FROM


@dataclass(frozen=True)
class Card:
    comment: Comment
    parent: Comment | None
    score: Score | None
    decision: Decision | None

    @property
    def text(self) -> str:
        """A decision is shown with the words that it was about."""
        return self.decision.text if self.decision else self.comment.text

    @property
    def text_hash(self) -> str:
        return digest(self.comment.text)


def articles_with_counts() -> QuerySet[Article]:
    approved = Decision.objects.standing().filter(verdict=Verdict.APPROVED)
    return (
        Article.objects.select_related("source", "scoring")
        .defer("text")
        .annotate(
            waiting=_count(_open_suggestions().filter(article=OuterRef("pk"))),
            picks=_count(approved.filter(article=OuterRef("pk"))),
        )
        .order_by("-dated", "-pk")
    )


def suggestions(article: Article) -> QuerySet[Comment]:
    open_ = _open_suggestions().filter(article=article).values("pk")
    return Comment.objects.filter(pk__in=open_).order_by("score__position")


def decided(article: Article, verdict: Verdict) -> QuerySet[Comment]:
    return Comment.objects.filter(
        decisions__article=article, decisions__verdict=verdict, decisions__undone_at=None
    ).order_by("decisions__pk")


def visible(article: Article) -> QuerySet[Comment]:
    best_first = F("score__value").desc(nulls_last=True)
    return article.comments.filter(status=Status.VISIBLE).order_by(best_first, "pk")


def flagged(article: Article) -> QuerySet[Comment]:
    warned = Q(score__uncivil__gte=FLAGGED_FROM) | Q(score__spam__gte=FLAGGED_FROM)
    return visible(article).filter(warned)


def cards_for(article: Article, comments: Iterable[Comment]) -> list[Card]:
    shown = list(comments)
    parent_keys = {comment.parent_key for comment in shown} - {""}
    parents = article.comments.filter(key__in=parent_keys, status=Status.VISIBLE)
    parent_of = {parent.key: parent for parent in parents}
    scores = Score.objects.in_bulk([comment.pk for comment in shown])
    decisions = Decision.objects.standing().filter(comment__in=shown).select_related("editor")
    decision_on = {decision.comment_id: decision for decision in decisions}
    return [
        Card(c, parent_of.get(c.parent_key), scores.get(c.pk), decision_on.get(c.pk)) for c in shown
    ]


def _open_suggestions() -> QuerySet[Score]:
    is_decided = Exists(Decision.objects.standing().filter(comment=OuterRef("pk")))
    return Score.objects.filter(
        ~is_decided, position__gte=1, comment__status=Status.VISIBLE
    ).exclude(comment__pick=True)


def _count(rows: QuerySet[Any]) -> Subquery:
    counted = rows.order_by().annotate(rows=Func(F("pk"), function="COUNT"))
    return Subquery(counted.values("rows"), output_field=IntegerField())
