"""Measures each thread again when it, or its picks, have changed."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.dispatch import receiver
from django.utils import timezone

from core.batches import in_batches
from core.jobs.kinds import job
from crawling.jobs import for_a_slice
from crawling.models import Article, Comment
from crawling.signals import threads_changed
from crawling.threads import Status
from picks.insights.bands import DURATIONS, band_of
from picks.insights.crowds import with_people
from picks.models import Crowd, Decision, Insight


@receiver(threads_changed)
def measure_again(article_ids: Iterable[int], **kwargs: Any) -> None:
    for batch in in_batches(article_ids):
        rows = Article.objects.filter(pk__in=batch).values_list("pk", "source_id", "dated")
        Insight.objects.bulk_create(
            [Insight(article_id=pk, source_id=source, dated=dated) for pk, source, dated in rows],
            update_conflicts=True,
            unique_fields=["article"],
            update_fields=["dated", "is_stale"],
        )
    measure_threads.mark_due()


@job(queue="crawling")
def measure_threads(_: int) -> datetime | None:
    def step() -> datetime | None:
        if insight := Insight.objects.filter(is_stale=True).last():
            _measure(insight)
        return timezone.now() if insight else None

    return for_a_slice(step)


@transaction.atomic
def _measure(insight: Insight) -> None:
    this = Insight.objects.filter(pk=insight.pk)
    # Locked, so that a change made meanwhile marks it again afterwards.
    this.select_for_update().first()
    visible = Comment.objects.filter(article=insight.pk, status=Status.VISIBLE)
    comments = list(visible.values_list("posted", "parent_key", "author"))
    picks = Decision.objects.filter(article=insight.pk).picks()
    here = picks.aggregate(last=Max("decided_at"))["last"]
    there = (
        visible.filter(pick=True)
        .exclude(pk__in=picks.values("comment"))
        .aggregate(last=Max("posted"))["last"]
    )
    last = max(filter(None, (here, there)), default=None)
    published = Article.objects.filter(pk=insight.pk).values_list("published", flat=True).first()
    after = [
        (posted - last, parent)
        for posted, parent, _ in comments
        if last and posted and posted > last
    ]
    in_band = Counter(band_of(delay.total_seconds(), DURATIONS) for delay, _ in after)
    this.update(
        is_stale=False,
        comments=len(comments),
        replies=sum(bool(parent) for _, parent, _ in comments),
        has_stand_in_time=last is not None and last != here,
        wait_band=band_of((last - published).total_seconds(), DURATIONS)
        if last and published
        else None,
        comments_after=len(after) if last else None,
        replies_after=sum(bool(parent) for _, parent in after),
        **{f"after_{band}": in_band[band] for band in range(len(DURATIONS))},
    )
    noon = timezone.localtime(insight.dated).replace(hour=12, minute=0, second=0, microsecond=0)
    crowd, _ = Crowd.objects.select_for_update().get_or_create(
        source_id=insight.source_id, dated=noon
    )
    crowd.registers = with_people(
        bytes(crowd.registers), {author for *_, author in comments} - {""}
    )
    crowd.save()
