import logging
import os
import time
from argparse import ArgumentParser
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import Error, connection
from django_tasks_db.management.commands.db_worker import Worker
from django_tasks_db.models import DBTaskResult

from core.commands import DatabaseCommand
from core.jobs.presence import present

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1
PAUSE_AFTER_OUTAGE_SECONDS = 2
# So that on a small machine the pages go first, and training last.
NICENESS = {"training": 10}
USUAL_NICENESS = 5


class Command(DatabaseCommand):
    help = "Runs queued jobs. `serve` starts workers for you."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queue",
            action="append",
            choices=settings.JOB_QUEUES,
            help="work on this queue only (may be repeated)",
        )

    def handle(self, *, queue: list[str] | None, **options: Any) -> None:
        queues = queue or settings.JOB_QUEUES
        os.nice(min(NICENESS.get(name, USUAL_NICENESS) for name in queues))
        work = _from_redis if settings.REDIS_URL else _from_the_database
        with present(queues):
            while outage := work(queues):
                logger.warning("The queue cannot be read just now: %s", outage)
                connection.close()
                time.sleep(PAUSE_AFTER_OUTAGE_SECONDS)


def _from_the_database(queues: list[str]) -> str | None:
    """Returns None when told to stop, and otherwise what went wrong."""
    worker = Worker(
        queue_names=queues,
        interval=0,
        batch=True,
        backend_name="default",
        startup_delay=False,
        max_tasks=None,
        worker_id=uuid4().hex,
        excluded_queue_names=[],
    )
    worker.configure_signals()
    try:
        while worker.running:
            # Its own polling takes SQLite's write lock each time, and editors would queue behind.
            if DBTaskResult.objects.ready().filter(queue_name__in=queues).exists():
                worker.run()
            else:
                time.sleep(POLL_SECONDS)
    except Error as error:
        return str(error) if worker.running else None
    return None


def _from_redis(queues: list[str]) -> str | None:
    from django_rq.workers import get_worker
    from redis import RedisError

    worker = None
    try:
        worker = get_worker(
            *queues,
            job_class="django_tasks_rq.Job",
            # It does not fork, so the encoder stays loaded between jobs.
            worker_class="rq.SimpleWorker",
            serializer=settings.RQ_SERIALIZER,
        )
        worker.work(logging_level="WARNING")
        outage = "RQ gave up."
    except RedisError as error:
        outage = str(error)
    # RQ ends in the same way after a signal as after losing Redis.
    return None if worker and worker._shutdown_requested_date else outage
