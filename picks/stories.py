"""What is waiting on one article, and the summary of that which the inbox reads."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Exists, Max, OuterRef, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from core.batches import in_batches
from crawling.models import Article, Comment
from crawling.signals import threads_changed
from crawling.threads import Status
from picks.models import Decision, Story, Verdict
from ranking.models import Score, Scoring
from ranking.shortlist import SHORTLIST_LENGTH
from ranking.signals import thread_scored

MOST_LATE_FINDS = 3
# Promise is counted in days, so that a stored figure needs no ageing: a story that is worth one
# more day stands level with one whose best comment is a day newer.
DAYS_A_DEVIATION = 0.5
MOST_DEVIATIONS = 4
DAYS_FOR_NO_PICK = 0.5
DAYS_FOR_A_LATE_FIND = 1
DAYS_FOR_A_LAPSED_PICK = 2


@dataclass(frozen=True)
class Suggestion:
    id: int
    value: float
    posted: datetime | None
    is_late_find: bool


@dataclass(frozen=True)
class Waiting:
    lapsed: list[int]
    reserve: list[Suggestion]
    picks: int
    source_picks: int

    @property
    def suggestions(self) -> list[Suggestion]:
        """The shortlist, and late finds that are further down."""
        late = [one for one in self.reserve[SHORTLIST_LENGTH:] if one.is_late_find]
        return self.reserve[:SHORTLIST_LENGTH] + late[:MOST_LATE_FINDS]

    @property
    def ids(self) -> list[int]:
        return [*self.lapsed, *(suggestion.id for suggestion in self.suggestions)]


def waiting_on(article_id: int) -> Waiting:
    decisions = Decision.objects.filter(article=article_id)
    here = list(decisions.picks().values_list("comment__score__value", "latest_comment"))
    there = list(_picked_at_the_source(article_id).values_list("score__value", "posted"))
    weakest = min((value for value, _ in (*here, *there) if value is not None), default=None)
    last_row = max((latest for _, latest in here), default=0)
    # Platforms do not say when they picked a comment, so the time it was posted stands in.
    last_posted = max((posted for _, posted in there if posted), default=None)

    def is_late_find(comment_id: int, value: float, posted: datetime | None) -> bool:
        is_later = bool(posted and posted > last_posted) if last_posted else bool(here)
        return weakest is not None and value > weakest and comment_id > last_row and is_later

    rows = _open_scores(article_id).values_list("pk", "value", "comment__posted")
    return Waiting(
        lapsed=list(decisions.lapsed().values_list("comment_id", flat=True)),
        reserve=[Suggestion(*row, is_late_find(*row)) for row in rows],
        picks=len(here),
        source_picks=len(there),
    )


def summarise(article_id: int, *, is_news: bool = False) -> None:
    """With `is_news`, suggestions that were not on the list count as new to every editor."""
    article = Article.objects.values("source_id", "dated", "visible_comments").get(pk=article_id)
    if not (story := Story.objects.filter(pk=article_id).first()):
        _list_changed_threads([article_id])
        story = Story.objects.get(pk=article_id)
    scoring, waiting = Scoring.objects.filter(pk=article_id).first(), waiting_on(article_id)
    now = timezone.now()
    if is_news and not set(map(str, waiting.ids)) <= story.suggested.keys():
        story.news_at = now
    arrival = now.timestamp() if is_news else 0
    story.suggested = {str(pk): story.suggested.get(str(pk), arrival) for pk in waiting.ids}
    story.source_id, story.dated = article["source_id"], article["dated"]
    story.comments, story.is_ranked = article["visible_comments"], scoring is not None
    story.waiting, story.lapsed = len(waiting.ids), len(waiting.lapsed)
    story.late_finds = sum(suggestion.is_late_find for suggestion in waiting.suggestions)
    story.picks, story.source_picks = waiting.picks, waiting.source_picks
    story.later = (
        Decision.objects.standing().filter(article=article_id, verdict=Verdict.LATER).count()
    )
    story.best_id = next(iter(waiting.ids), None)
    story.promise = _promise(story, waiting, scoring)
    story.save()


@receiver(thread_scored)
def _summarise_scored_thread(article_id: int, **kwargs: Any) -> None:
    summarise(article_id, is_news=True)


@receiver(threads_changed)
def _list_changed_threads(article_ids: Iterable[int], **kwargs: Any) -> None:
    """The rest follows when the thread has been scored."""
    for batch in in_batches(article_ids):
        rows = Article.objects.filter(pk__in=batch).values_list(
            "pk", "source_id", "dated", "visible_comments"
        )
        Story.objects.bulk_create(
            [
                Story(pk, source, dated, comments=comments, last_comment=last)
                for pk, source, dated, comments, last in rows.annotate(
                    last=Max("comments", default=0)
                )
            ],
            update_conflicts=True,
            unique_fields=["article"],
            update_fields=["dated", "comments", "last_comment"],
        )


def _promise(story: Story, waiting: Waiting, scoring: Scoring | None) -> float:
    posted = [suggestion.posted for suggestion in waiting.suggestions if suggestion.posted]
    days = min(max([story.dated, *posted]), timezone.now()).timestamp() / 86_400
    if scoring and waiting.reserve:
        deviations = (waiting.reserve[0].value - scoring.mean) / scoring.spread
        days += DAYS_A_DEVIATION * min(deviations, MOST_DEVIATIONS)
    return (
        days
        + DAYS_FOR_NO_PICK * (not story.picks and not story.source_picks)
        + DAYS_FOR_A_LATE_FIND * bool(story.late_finds)
        + DAYS_FOR_A_LAPSED_PICK * bool(story.lapsed)
    )


def _is_decided() -> Exists:
    return Exists(Decision.objects.standing().filter(comment=OuterRef("pk")))


def _picked_at_the_source(article_id: int) -> QuerySet[Comment]:
    return Comment.objects.filter(
        ~_is_decided(), article=article_id, pick=True, status=Status.VISIBLE
    )


def _open_scores(article_id: int) -> QuerySet[Score]:
    scores = Score.objects.filter(article=article_id, position__gte=1).order_by("position")
    return scores.filter(~_is_decided(), comment__status=Status.VISIBLE).exclude(comment__pick=True)
