import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import Error, connection

logger = logging.getLogger(__name__)


@contextmanager
def beating(every: timedelta, write: Callable[[], object], purpose: str) -> Iterator[None]:
    """Repeats a write to the database from another thread, for as long as the block runs."""
    finished = threading.Event()

    def beat() -> None:
        while not finished.wait(every.total_seconds()):
            try:
                write()
            except Error as error:
                logger.warning("Could not %s: %s", purpose, error)
            finally:
                connection.close()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
