import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command

from core.commands import DatabaseCommand

POLL_SECONDS = 0.2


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
        if queues == ["training"]:
            # So that on a small machine, scoring and the pages go first.
            os.nice(10)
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
