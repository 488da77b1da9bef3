"""Processes that extract articles on the other cores, while this one fetches and stores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager

from core.errors import UserError

# More would only wait for the process that stores what they extract.
HELPERS = 2


@contextmanager
def helper_processes() -> Iterator[Executor]:
    """It forks, so no other thread may be running: a lock that one held would stay held."""
    # A fresh interpreter would spend longer on its imports than a small site takes to crawl.
    forking = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(HELPERS, forking, initializer=_end_with_the_parent) as pool:
        # The first task is what starts them.
        pool.submit(os.getpid)
        try:
            yield pool
        except BrokenExecutor:
            raise UserError("A process of the crawl was killed. Run it again to go on.") from None


def _end_with_the_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
