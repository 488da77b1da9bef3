"""A worker owns a job only while it keeps renewing its lease."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import uuid4

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from core.jobs.heartbeat import beating
from core.jobs.kinds import JobKind
from core.models import Job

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

    def renew() -> None:
        held(job).update(leased_until=timezone.now() + LEASE)

    try:
        with beating(LEASE / 3, renew, f"renew the lease on {job}"):
            yield
    finally:
        held(job).update(lease=None, leased_until=None)
