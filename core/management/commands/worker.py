import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command

from core.commands import DatabaseCommand

POLL_SECONDS = 0.1
# So that on a small machine the pages go first, and training last.
NICENESS = {"training": 15}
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
        if settings.REDIS_URL:
            call_command(
                "rqworker",
                *queues,
                job_class="django_tasks_rq.Job",
                # It does not fork, so the encoder stays loaded between jobs.
                worker_class="rq.SimpleWorker",
                serializer=settings.RQ_SERIALIZER,
                verbosity=0,
            )
        else:
            call_command(
                "db_worker",
                queue_name=",".join(queues),
                interval=POLL_SECONDS,
                startup_delay=False,
                verbosity=0,
            )
