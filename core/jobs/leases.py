"""A worker owns a job only while it keeps renewing its lease."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import uuid4

from django.db import Error, connection
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from core.jobs.kinds import JobKind
from core.models import Job

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)


def claimable() -> QuerySet[Job]:
    now = timezone.now()
    return Job.objects.filter(Q(leased_until=None) | Q(leased_until__lt=now), due_at__lte=now)


def claim(job_id: int) -> Job | None:
    """The job, unless it is done, not yet due, or in another worker's hands."""
    lease = uuid4()
    claimable().filter(pk=job_id).update(
        lease=lease,
        leased_until=timezone.now() + LEASE,
        queued_at=None,
        started_at=timezone.now(),
        # Counted now, since a job that kills its worker cannot count itself later.
        attempts=F("attempts") + 1,
    )
    return Job.objects.filter(pk=job_id, lease=lease).first()


def take_over(kind: JobKind, target: int) -> Job | None:
    """For a command that does a job itself, due or not, and keeps the workers off meanwhile."""
    kind.mark_due([target])
    job = Job.objects.filter(kind=kind.name, target=target).first()
    return claim(job.pk) if job else None


def held(job: Job) -> QuerySet[Job]:
    """The job's row, or nothing if the lease has passed to another worker."""
    return Job.objects.filter(pk=job.pk, lease=job.lease)


@contextmanager
def kept(job: Job) -> Iterator[None]:
    """Renews the lease during the block and gives it up afterwards."""
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 3):
            try:
                held(job).update(leased_until=timezone.now() + LEASE)
            except Error as error:
                logger.warning("Could not renew the lease on %s: %s", job, error)
            finally:
                connection.close()

    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        finished.set()
        renewer.join()
        held(job).update(lease=None, leased_until=None)
