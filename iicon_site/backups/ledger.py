"""A list of erasures beside the backups, which an older backup is brought up to date with."""

import os
from collections.abc import Set
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.dispatch import receiver

from crawling.erasure.marks import MARK, erased_marks
from crawling.signals import erasure_asked

NAME = "erasures.txt"


def marks_in(folder: Path) -> set[str]:
    path = folder / NAME
    return set(MARK.findall(path.read_text("latin-1"))) if path.exists() else set()


def add(marks: Set[str]) -> None:
    if new := sorted(marks - marks_in(settings.IICON_BACKUPS)):
        settings.IICON_BACKUPS.mkdir(mode=0o700, parents=True, exist_ok=True)
        (settings.IICON_BACKUPS / NAME).touch(mode=0o600)
        with (settings.IICON_BACKUPS / NAME).open("a") as file:
            file.writelines(f"{mark}\n" for mark in new)
            file.flush()
            os.fsync(file.fileno())


@receiver(erasure_asked)
def _record(**kwargs: Any) -> None:
    transaction.on_commit(lambda: add(erased_marks()), robust=True)
