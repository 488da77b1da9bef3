from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from core.commands import FileCommand
from core.output import tell
from iicon_site.backups.restoring import restore


class Command(FileCommand):
    help = "Rebuilds an installation from a backup, on either database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--replace", action="store_true", help="discard what this installation holds"
        )

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        made_at = timezone.localtime(restore(file, replace=replace).made_at)
        tell(f"Restored the backup of {made_at:%Y-%m-%d %H:%M %Z}.")
        tell("Webhooks and write-back are paused. An admin resumes them on the System page.")
