"""Workers and schedulers say that they are alive, so that an admin can see who is at work."""

import os
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from uuid import uuid4

from django.conf import settings
from django.db import Error
from django.db.models import QuerySet
from django.utils import timezone

from core.jobs.heartbeat import beating
from core.models import Process

SCHEDULER = "scheduler"
BEAT = timedelta(seconds=5)


def alive() -> QuerySet[Process]:
    return Process.objects.filter(seen_at__gt=timezone.now() - 4 * BEAT).order_by("started_at")


def unfilled_roles() -> list[str]:
    filled = {role for process in alive() for role in process.roles}
    return [role for role in (*settings.JOB_QUEUES, SCHEDULER) if role not in filled]


@contextmanager
def present(roles: Sequence[str]) -> Iterator[None]:
    process = Process(uuid4(), list(roles), socket.gethostname(), os.getpid())
    Process.objects.exclude(pk__in=alive().values("pk")).delete()
    process.save()
    try:
        with beating(BEAT, process.save, f"say that {process} is alive"):
            yield
    finally:
        with suppress(Error):
            process.delete()
