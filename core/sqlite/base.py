"""Django's SQLite backend, with writers taking turns.

SQLite has no queue for its write lock: those waiting sleep and try again, so an import that
commits and begins again at once can keep an editor out for seconds. Here a page waits while
holding the file lock "turn", which jobs and commands must pass before each try. Among themselves,
those queue at the file lock "jobs".
"""

import fcntl
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from django.db import OperationalError, connection
from django.db.backends.sqlite3 import base

WRITES = ("BEGIN", "INSERT", "UPDATE", "DELETE")
# Without a limit, a busy newsroom could keep every job from writing.
JOBS_GIVE_WAY_SECONDS = 0.25


class _Locked(OperationalError):
    pass


class DatabaseWrapper(base.DatabaseWrapper):
    serves_pages = False

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.execute_wrappers.append(self._in_turn)

    def _in_turn(self, execute: Any, statement: str, *details: Any) -> Any:
        if not statement.startswith(WRITES) or self.connection.in_transaction:
            return execute(statement, *details)
        write = partial(execute, statement, *details)
        if self.serves_pages:
            return self._insisting(write)
        with self._file_lock("jobs"):
            insists_at = time.monotonic() + JOBS_GIVE_WAY_SECONDS
            while time.monotonic() < insists_at:
                with self._file_lock("turn"):
                    pass
                with suppress(_Locked):
                    return self._trying_for(0, write)
            return self._insisting(write)

    def _insisting(self, write: Callable[[], Any]) -> Any:
        with self._file_lock("turn"):
            return self._trying_for(self.settings_dict["OPTIONS"]["timeout"], write)

    def _trying_for(self, seconds: float, write: Callable[[], Any]) -> Any:
        """SQLite's own sleeps grow to 100 ms, while the lock lies idle."""
        gives_up_at = time.monotonic() + seconds
        self.connection.execute("PRAGMA busy_timeout = 2")
        try:
            while True:
                try:
                    return write()
                except OperationalError as error:
                    if "database is locked" not in str(error):
                        raise
                    if time.monotonic() > gives_up_at:
                        raise _Locked(*error.args) from error
        finally:
            usual = self.settings_dict["OPTIONS"]["timeout"] * 1000
            self.connection.execute(f"PRAGMA busy_timeout = {usual}")

    @contextmanager
    def _file_lock(self, name: str) -> Iterator[None]:
        with Path(f"{self.settings_dict['NAME']}-{name}").open("ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield


def empty_the_log() -> None:
    """It holds older copies of pages. Writers wait meanwhile, so it gives up on a long reader."""
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=2)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
