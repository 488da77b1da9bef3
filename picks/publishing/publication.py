"""Puts picks up and takes them down. Call these in the transaction that makes it necessary."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any

from django.db.models import F, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from core.batches import in_batches
from crawling.models import Source
from crawling.signals import source_changed, threads_changed
from crawling.threads import Status
from picks import stories
from picks.models import Decision, Delivery, Pick
from picks.models.decision import Withdrawal
from picks.publishing.deliveries import queue
from picks.publishing.rechecks import recheck_picks


class PickState(StrEnum):
    APPROVED = "approved"
    SENDING = "sending"
    LIVE = "live"
    FAILED = "failed"
    WITHDRAWN = "withdrawn"


def state_of(pick: Pick | None, deliveries: Iterable[Delivery]) -> PickState:
    states = {delivery.state for delivery in deliveries}
    if pick is None:
        return PickState.APPROVED
    if pick.withdrawn_at:
        return PickState.WITHDRAWN
    if Delivery.State.FAILED in states:
        return PickState.FAILED
    return PickState.SENDING if Delivery.State.PENDING in states else PickState.LIVE


def publish(decision: Decision) -> None:
    source = decision.article.source
    if source.ours:
        pick = Pick.objects.create(decision=decision, source=source, byline=decision.comment.name)
        for destination in source.destinations.all():
            queue(destination.pk, Delivery.Event.PICKED, pick)
        recheck_picks.mark_due([source.pk])


def withdraw(picks: QuerySet[Pick], why: Withdrawal) -> None:
    for pick in picks.filter(withdrawn_at=None):
        Pick.objects.filter(pk=pick.pk).update(withdrawn_at=timezone.now(), why=why)
        # Cancelled first, so that a worker either has marked it as sent or will not send it.
        pick.deliveries.exclude(state=Delivery.State.SENT).update(state=Delivery.State.CANCELLED)
        for delivery in pick.deliveries.filter(may_have_arrived=True):
            queue(delivery.destination_id, Delivery.Event.WITHDRAWN, pick)


@receiver(threads_changed)
def _withdraw_changed_picks(article_ids: Iterable[int], **kwargs: Any) -> None:
    for batch in in_batches(article_ids):
        live = Pick.objects.filter(decision__article__in=batch, withdrawn_at=None)
        if affected := set(live.values_list("decision__article", flat=True)):
            withdraw(live.exclude(decision__comment__status=Status.VISIBLE), Withdrawal.REMOVED)
            withdraw(live.exclude(decision__text=F("decision__comment__text")), Withdrawal.EDITED)
        for article_id in affected:
            stories.summarise(article_id, is_news=True)


@receiver(source_changed)
def _follow_source(source: Source, **kwargs: Any) -> None:
    if not source.ours:
        withdraw(source.picks.all(), Withdrawal.WATCH_ONLY)
        source.picks.update(byline="")
    elif source.picks.exists():
        recheck_picks.mark_due([source.pk])
