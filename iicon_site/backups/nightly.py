"""A backup each night, of which the latest few are kept."""

import logging
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from core.jobs.kinds import Postponed, job
from core.models import Installation
from crawling.erasure.marks import erased_marks
from iicon_site.backups import ledger
from iicon_site.backups.writing import UNFINISHED, write_backup

logger = logging.getLogger(__name__)

HOUR = 3
# Only files named so are ever deleted.
PATTERN = "nightly-????-??-??T??????Z.zip"
RETRY_AFTER = timedelta(hours=1)


@job(queue="training", due_at_start=True)
def back_up(_: int) -> datetime | None:
    """One that was missed while IICON was stopped is made at the next start."""
    if not settings.IICON_BACKUPS_KEPT:
        return None
    due_at, now = Installation.objects.get().next_backup_at, timezone.now()
    if due_at and due_at > now:
        return due_at
    if due_at:
        try:
            _write(settings.IICON_BACKUPS / f"nightly-{now:%Y-%m-%dT%H%M%S}Z.zip")
        except OSError as error:
            logger.error("The backup failed: %s", error)
            raise Postponed(f"The backup failed: {error}", RETRY_AFTER) from None
        Installation.objects.update(backed_up_at=now)
    tonight = timezone.localtime(now).replace(hour=HOUR, minute=0, second=0, microsecond=0)
    due_at = tonight if tonight > now else tonight + timedelta(days=1)
    Installation.objects.update(next_backup_at=due_at)
    return due_at


def _write(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    for left_by_a_crash in path.parent.glob(f"{PATTERN}*{UNFINISHED}"):
        left_by_a_crash.unlink()
    write_backup(path)
    ledger.add(erased_marks())
    for old in sorted(path.parent.glob(PATTERN))[: -settings.IICON_BACKUPS_KEPT]:
        old.unlink()
