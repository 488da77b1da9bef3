"""The admin's view of queues, workers, failures and backups."""

from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.contrib import messages
from django.db import connection, transaction
from django.db.models import Count, Min, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from core.jobs import presence
from core.jobs.kinds import KINDS, kinds_in
from core.models import Installation, Job
from core.version import VERSION
from crawling.corpus_store.mirroring import outdated
from crawling.models import Mirror
from iicon_site.people.views import for_admins
from picks.models import Delivery
from picks.publishing.deliveries import resume_deliveries

FAILURES_SHOWN = 30


@dataclass(frozen=True)
class Queue:
    name: str
    workers: int
    running: int
    waiting: int
    backlog: int
    waiting_since: datetime | None


@require_safe
@for_admins
def system(request: HttpRequest) -> HttpResponse:
    processes = sorted(presence.alive(), key=lambda process: process.roles)
    roles = [role for process in processes for role in process.roles]
    failing = Job.objects.filter(kind__in=KINDS).exclude(error="").order_by("-attempts", "-pk")
    context = {
        "version": VERSION,
        "database": connection.display_name,
        "uses_redis": bool(settings.REDIS_URL),
        "installation": Installation.objects.first(),
        "unsent": Delivery.objects.filter(state=Delivery.State.PENDING).count(),
        "queues": [_queue(name, roles.count(name)) for name in settings.JOB_QUEUES],
        "processes": processes,
        "unfilled": presence.unfilled_roles(),
        "failures": [
            (job, KINDS[job.kind].describe(job.target)) for job in failing[:FAILURES_SHOWN]
        ],
        "failure_count": failing.count(),
        "backups": {"folder": settings.IICON_BACKUPS, "kept": settings.IICON_BACKUPS_KEPT},
    }
    if settings.RETHINKDB_URL:
        refused = Mirror.objects.exclude(problem="").select_related("article")[:FAILURES_SHOWN]
        context["corpus"] = {"behind": outdated().count(), "refused": refused}
    return render(request, "system/system.html", context)


@require_POST
@for_admins
def retry(request: HttpRequest) -> HttpResponse:
    Job.objects.exclude(error="").update(due_at=timezone.now(), attempts=0, error="")
    messages.success(request, "They are being tried again.")
    return redirect("system")


@require_POST
@for_admins
@transaction.atomic
def resume(request: HttpRequest) -> HttpResponse:
    resume_deliveries()
    messages.success(request, "Deliveries have resumed.")
    return redirect("system")


def _queue(name: str, workers: int) -> Queue:
    now = timezone.now()
    is_running = Q(leased_until__gt=now)
    is_waiting = Q(due_at__lte=now) & ~is_running
    counts = Job.objects.filter(kind__in=kinds_in(name)).aggregate(
        running=Count("pk", filter=is_running),
        waiting=Count("pk", filter=is_waiting & Q(is_backlog=False)),
        backlog=Count("pk", filter=is_waiting & Q(is_backlog=True)),
        waiting_since=Min("due_at", filter=is_waiting),
    )
    return Queue(name, workers, **counts)
