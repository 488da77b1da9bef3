"""Django's SQLite backend, with writers taking turns.

SQLite has no queue for its write lock: those waiting sleep and try again, so an import that
commits and begins again at once can keep an editor out for seconds. Here a writer waits while
holding a file lock, which the import must also pass before it can begin again.
"""

import fcntl
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from django.db import OperationalError, connection
from django.db.backends.sqlite3 import base

WRITES = ("BEGIN", "INSERT", "UPDATE", "DELETE")


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.execute_wrappers.append(self._in_turn)

    def _in_turn(self, execute: Any, statement: str, *details: Any) -> Any:
        if not statement.startswith(WRITES) or self.connection.in_transaction:
            return execute(statement, *details)
        with Path(f"{self.settings_dict['NAME']}-turn").open("ab") as turnstile:
            fcntl.flock(turnstile, fcntl.LOCK_EX)
            return self._as_soon_as_free(lambda: execute(statement, *details))

    def _as_soon_as_free(self, write: Callable[[], Any]) -> Any:
        """SQLite's own sleeps grow to 100 ms, while the lock lies idle."""
        patience = self.settings_dict["OPTIONS"]["timeout"]
        gives_up_at = time.monotonic() + patience
        self.connection.execute("PRAGMA busy_timeout = 2")
        try:
            while True:
                try:
                    return write()
                except OperationalError as error:
                    if "database is locked" not in str(error) or time.monotonic() > gives_up_at:
                        raise
        finally:
            self.connection.execute(f"PRAGMA busy_timeout = {patience * 1000}")


def empty_the_log() -> None:
    """It holds older copies of pages. Writers wait meanwhile, so it gives up on a long reader."""
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=2)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
