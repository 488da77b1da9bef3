"""Tells the queue about jobs that are due. Losing the queue loses nothing."""

from collections import Counter
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django_tasks.base import TASK_MAX_PRIORITY
from django_tasks_db.models import DBTaskResult

from core.jobs import leases
from core.jobs.kinds import KINDS, kinds_in
from core.jobs.runner import run_job
from core.models import Job

# Of fresh work, and again of backlog. A short queue keeps the latest change near its front.
QUEUE_DEPTH = 25
PRESUMED_LOST_AFTER = timedelta(seconds=30)
KEEP_TASK_RESULTS = timedelta(hours=1)


def start() -> None:
    """Gives set-aside jobs another chance, as a restart often brings the fix."""
    Job.objects.filter(due_at=None).update(due_at=timezone.now(), attempts=0)
    in_use = kinds_in(*settings.JOB_QUEUES)
    Job.objects.filter(kind__in=KINDS.keys() - in_use).delete()
    for name in in_use:
        if KINDS[name].due_at_start:
            KINDS[name].mark_due()


def tick() -> int:
    """Returns the number of jobs it queued."""
    recently = timezone.now() - PRESUMED_LOST_AFTER
    waiting = leases.claimable().exclude(queued_at__gte=recently)
    if not waiting.exists():
        return 0
    in_queue = list(Job.objects.filter(queued_at__gte=recently).values_list("kind", "is_backlog"))
    queued = 0
    for queue in settings.JOB_QUEUES:
        kinds = kinds_in(queue)
        held = Counter(is_backlog for kind, is_backlog in in_queue if kind in kinds)
        for is_backlog in (False, True):
            jobs = waiting.filter(kind__in=kinds, is_backlog=is_backlog).order_by("-due_at")
            overtakes = not is_backlog and held[True] > 0
            queued += _enqueue(jobs[: max(0, QUEUE_DEPTH - held[is_backlog])], queue, overtakes)
    return queued


def _enqueue(jobs: QuerySet[Job], queue: str, overtakes: bool) -> int:
    if job_ids := list(jobs.values_list("pk", flat=True)):
        # Marked first, because the worker that claims a job clears the mark.
        Job.objects.filter(pk__in=job_ids).update(queued_at=timezone.now())
    for job_id in job_ids:
        run_job.using(queue_name=queue, priority=TASK_MAX_PRIORITY * overtakes).enqueue(job_id)
    return len(job_ids)


def prune_task_results() -> None:
    """The database backend keeps every task for ever, those of killed workers too."""
    DBTaskResult.objects.filter(enqueued_at__lt=timezone.now() - KEEP_TASK_RESULTS).delete()
