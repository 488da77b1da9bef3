"""Bases for management commands."""

from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from core import installation
from core.errors import UserError


class FileCommand(BaseCommand):
    """Reports what the user can put right as one line, without a traceback."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def prepare(self) -> None:
        """Runs before `handle`."""

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            self.prepare()
            return super().execute(*args, **options)
        except UserError as error:
            raise CommandError(error) from error
        except DatabaseError as error:
            raise CommandError(f"The database cannot be used: {error}") from error
        except BrokenPipeError:
            raise
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else error
            raise CommandError(cause) from error


class DatabaseCommand(FileCommand):
    """Also works on a fresh or just upgraded installation."""

    def prepare(self) -> None:
        installation.prepare()
