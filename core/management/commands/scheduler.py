import logging
import signal
import sys
import time
from typing import Any

from django.db import Error, connection
from redis import RedisError

from core.commands import DatabaseCommand
from core.jobs import scheduler
from core.jobs.presence import SCHEDULER, present

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.1
PAUSE_AFTER_OUTAGE_SECONDS = 5
PRUNE_EVERY_SECONDS = 600


class Command(DatabaseCommand):
    help = "Queues the jobs that are due. `serve` starts one for you."

    def handle(self, **options: Any) -> None:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        with present([SCHEDULER]):
            self._run()

    def _run(self) -> None:
        scheduler.start()
        next_prune = time.monotonic()
        while True:
            try:
                scheduler.tick()
                if time.monotonic() >= next_prune:
                    scheduler.prune_task_results()
                    next_prune = time.monotonic() + PRUNE_EVERY_SECONDS
            except (Error, RedisError) as error:
                logger.warning("Jobs cannot be queued just now: %s", error)
                connection.close()
                time.sleep(PAUSE_AFTER_OUTAGE_SECONDS)
            time.sleep(TICK_SECONDS)
