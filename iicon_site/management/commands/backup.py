from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

from core.commands import DatabaseCommand
from core.errors import UserError
from core.output import tell
from iicon_site.backups.writing import write_backup


class Command(DatabaseCommand):
    help = "Writes everything needed to rebuild this installation. IICON may go on running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **options: Any) -> None:
        if not file.parent.is_dir():
            raise UserError(f"{file.parent}: there is no such folder.")
        if file.exists() and not (file.is_file() and (is_zipfile(file) or not file.stat().st_size)):
            raise UserError(f"{file} is there already, and is no backup. Choose another name.")
        write_backup(file)
        size = file.stat().st_size / 1e6
        tell(f"Wrote {file} ({size:,.1f} MB). It holds the secret key, so keep it private.")
