"""Declares kinds of job, and marks them as due."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import uuid4

from django.utils import timezone

from core.jobs.presence import SCHEDULER, unfilled_roles
from core.models import Job

# Work that recurs returns when it is next due.
Work = Callable[[int], datetime | None]
OVERDUE_AFTER = timedelta(seconds=15)


class Postponed(Exception):
    """Raised by work that should be tried again later. Any reason is shown to the admin."""

    def __init__(self, reason: str, delay: timedelta) -> None:
        super().__init__(reason)
        self.delay = delay


@dataclass(frozen=True)
class JobKind:
    name: str
    queue: str
    work: Work
    due_at_start: bool
    about: Callable[[int], str] | None = None

    def describe(self, target: int) -> str:
        subject = self.about and self.about(target)
        return self.name.replace("_", " ") + (f" ({subject})" if subject else "")

    def mark_due(
        self,
        targets: Iterable[int] = (0,),
        delay: timedelta = timedelta(),
        *,
        backlog: bool = False,
    ) -> None:
        """Call this in the transaction that makes the work necessary. Fresh work stays fresh."""
        fields = {"kind": self.name, "due_at": timezone.now() + delay, "is_backlog": backlog}
        Job.objects.bulk_create(
            [Job(target=target, request=uuid4(), **fields) for target in targets],
            update_conflicts=True,
            unique_fields=["kind", "target"],
            update_fields=[
                "request",
                "due_at",
                "attempts",
                "error",
                *["is_backlog"] * (not backlog),
            ],
            batch_size=1000,
        )

    def is_waiting(self, target: int) -> bool:
        return Job.objects.filter(kind=self.name, target=target).exists()

    def has_fresh_work_queued(self) -> bool:
        return Job.objects.filter(
            kind=self.name, is_backlog=False, queued_at__isnull=False
        ).exists()

    def is_postponed(self) -> bool:
        return Job.objects.filter(kind=self.name, due_at__gt=timezone.now()).exists()

    def lacks_a_worker(self, target: int) -> bool:
        """True if the job is well overdue, and no process is there to run or to queue it."""
        now = timezone.now()
        overdue = Job.objects.filter(kind=self.name, target=target, due_at__lt=now - OVERDUE_AFTER)
        is_idle = overdue.exclude(leased_until__gt=now).exists()
        return is_idle and not {self.queue, SCHEDULER}.isdisjoint(unfilled_roles())

    def is_set_aside(self, target: int) -> bool:
        return Job.objects.filter(kind=self.name, target=target, due_at=None).exists()


KINDS: dict[str, JobKind] = {}


def kinds_in(*queues: str) -> list[str]:
    return [kind.name for kind in KINDS.values() if kind.queue in queues]


def job(
    *, queue: str, due_at_start: bool = False, about: Callable[[int], str] | None = None
) -> Callable[[Work], JobKind]:
    """Registers a function that takes a row's id and is safe to repeat. `about` names that row."""

    def register(work: Work) -> JobKind:
        KINDS[work.__name__] = JobKind(work.__name__, queue, work, due_at_start, about)
        return KINDS[work.__name__]

    return register
