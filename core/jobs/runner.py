"""The one task that both queue backends run."""

import logging
from datetime import timedelta

from django.db import close_old_connections
from django.utils import timezone
from django_tasks import task

from core.jobs import leases
from core.jobs.kinds import KINDS, Postponed
from core.models import Job

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 5
FIRST_RETRY = timedelta(seconds=5)


@task(queue_name="scoring")
def run_job(job_id: int) -> None:
    close_old_connections()
    if job := leases.claim(job_id):
        with leases.kept(job):
            _attempt(job)


def _attempt(job: Job) -> None:
    # Work asked for again meanwhile has a new request, so its row stays due.
    this_request = leases.held(job).filter(request=job.request)
    kind = KINDS[job.kind]
    work = kind.describe(job.target)
    if job.attempts > MAX_ATTEMPTS:
        logger.error("Set aside %s: its worker stopped each time.", work)
        this_request.update(due_at=None, error=job.error or "Its worker stopped each time.")
        return
    try:
        again_at = kind.work(job.target)
    except Postponed as postponed:
        due_at = timezone.now() + postponed.delay
        this_request.update(due_at=due_at, attempts=0, error=str(postponed))
    except Exception as error:
        logger.exception("Attempt %d at %s failed.", job.attempts, work)
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        retry_at = timezone.now() + FIRST_RETRY * 4 ** (job.attempts - 1)
        this_request.update(due_at=retry_at if job.attempts < MAX_ATTEMPTS else None, error=cause)
    else:
        if again_at:
            this_request.update(due_at=again_at, attempts=0, error="")
        else:
            this_request.delete()
