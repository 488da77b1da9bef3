"""Tells the queue about jobs that are due. Losing the queue loses nothing."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from core.jobs import leases
from core.jobs.kinds import KINDS
from core.jobs.runner import run_job
from core.models import Job

# A short queue lets a fresh change overtake a backlog.
QUEUE_DEPTH = 25
PRESUMED_LOST_AFTER = timedelta(seconds=30)
KEEP_TASK_RESULTS = timedelta(hours=1)


def start() -> None:
    """Gives set-aside jobs another chance, as a restart often brings the fix."""
    Job.objects.filter(due_at=None).update(due_at=timezone.now(), attempts=0)
    for kind in KINDS.values():
        if kind.due_at_start:
            kind.mark_due()


def tick() -> int:
    """Returns the number of jobs it queued."""
    return sum(_fill(queue) for queue in settings.JOB_QUEUES)


def _fill(queue: str) -> int:
    now = timezone.now()
    kinds = [kind.name for kind in KINDS.values() if kind.queue == queue]
    in_queue = Q(queued_at__gte=now - PRESUMED_LOST_AFTER)
    room = max(0, QUEUE_DEPTH - Job.objects.filter(in_queue, kind__in=kinds).count())
    waiting = leases.claimable().filter(kind__in=kinds).exclude(in_queue)
    job_ids = list(waiting.order_by("-due_at").values_list("pk", flat=True)[:room])
    if job_ids:
        # Marked first, because the worker that claims a job clears the mark.
        Job.objects.filter(pk__in=job_ids).update(queued_at=now)
    for job_id in job_ids:
        run_job.using(queue_name=queue).enqueue(job_id)
    return len(job_ids)


def prune_task_results() -> None:
    """The database backend keeps every task for ever, those of killed workers too."""
    DBTaskResult.objects.filter(enqueued_at__lt=timezone.now() - KEEP_TASK_RESULTS).delete()
