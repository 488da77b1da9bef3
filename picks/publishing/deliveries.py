"""Sends each destination its events, one at a time and in order."""

import logging
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone

from core.jobs.kinds import job
from core.models import Installation
from crawling.jobs import for_a_slice
from crawling.naming import source_named
from crawling.problems import Problem, Wait
from picks.models import Delivery, Destination, Pick

logger = logging.getLogger(__name__)

# About three days in all, as Standard Webhooks suggests.
RETRY_SECONDS = (5, 60, 300, 1800, *(hours * 3600 for hours in (2, 5, 10, 14, 20, 24)))


def queue(destination_id: int, event: Delivery.Event, pick: Pick | None = None) -> None:
    Delivery.objects.create(destination_id=destination_id, event=event, pick=pick)
    deliver.mark_due([destination_id])


@transaction.atomic
def retry(delivery: Delivery) -> None:
    """Tries again now, unless a later event about the same comment has overtaken it."""
    unsent = Delivery.objects.filter(pk=delivery.pk, state__in=["pending", "failed"])
    later = Delivery.objects.filter(destination=delivery.destination_id, pk__gt=delivery.pk)
    if delivery.pick and delivery.state == Delivery.State.FAILED:
        same_comment = later.filter(pick__decision__comment=delivery.pick.decision.comment_id)
        if same_comment.exclude(state=Delivery.State.CANCELLED).exists():
            unsent.update(state=Delivery.State.CANCELLED, error="A later event has replaced it.")
    unsent.update(state=Delivery.State.PENDING, failures=0, due_at=timezone.now())
    deliver.mark_due([delivery.destination_id])


def resume_deliveries() -> None:
    Installation.objects.update(deliveries_paused=False)
    deliver.mark_due(Destination.objects.values_list("pk", flat=True))


def _about(destination_id: int) -> str:
    source_ids = Destination.objects.filter(pk=destination_id).values_list("source", flat=True)
    return source_named(source_ids.first() or 0)


@job(queue="delivery", about=_about)
def deliver(destination_id: int) -> datetime | None:
    if Installation.objects.filter(deliveries_paused=True).exists():
        return None
    destination = Destination.objects.select_related("source").filter(pk=destination_id).first()
    return for_a_slice(partial(_send_next, destination)) if destination else None


def _send_next(destination: Destination) -> datetime | None:
    pending = destination.deliveries.filter(state=Delivery.State.PENDING).order_by("pk")
    # A test says nothing about a pick, so it need not wait its turn.
    delivery = pending.filter(event=Delivery.Event.TEST).first() or pending.first()
    if delivery is None:
        return None
    if delivery.due_at > timezone.now():
        return delivery.due_at
    from picks.publishing.targets.registry import TARGETS

    this = pending.filter(pk=delivery.pk)
    went_ahead = delivery.event == Delivery.Event.TEST

    def go_ahead() -> bool:
        nonlocal went_ahead
        went_ahead = bool(this.update(may_have_arrived=True))
        return went_ahead

    try:
        TARGETS[destination.target].send(delivery, go_ahead)
    except Problem as problem:
        about = delivery.pick.decision.article.url if delivery.pick else "a test"
        logger.warning("%s, %s: %s failed: %s", destination.source, about, delivery, problem)
        this.update(error=str(problem), **_after_failure(delivery, problem))
    else:
        state = Delivery.State.SENT if went_ahead else Delivery.State.CANCELLED
        Delivery.objects.filter(pk=delivery.pk).update(state=state, error="")
    return timezone.now()


def _after_failure(delivery: Delivery, problem: Problem) -> dict[str, object]:
    failures = delivery.failures + 1
    if (
        delivery.event == Delivery.Event.TEST
        or not problem.may_pass
        or failures > len(RETRY_SECONDS)
    ):
        return {"failures": failures, "state": Delivery.State.FAILED}
    if isinstance(problem, Wait):
        return {"due_at": problem.until}
    wait = max(timedelta(seconds=RETRY_SECONDS[failures - 1]), problem.retry_after or timedelta())
    return {"failures": failures, "due_at": timezone.now() + wait}
