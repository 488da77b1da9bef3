"""Keeps a few child processes running until told to stop."""

import logging
import os
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from core.errors import UserError

logger = logging.getLogger(__name__)

CHECK_SECONDS = 0.5
GRACE_SECONDS = 5
# A process that fails this often, this fast, is misconfigured and not merely unlucky.
MOST_FAILURES = 5
FAILURE_MEMORY_SECONDS = 60


def supervise(commands: Mapping[str, Sequence[str]], inherited_files: Sequence[int]) -> None:
    stop = threading.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(signal_number, lambda *_: stop.set())

    def start(name: str) -> subprocess.Popen[bytes]:
        # In a session of its own, Ctrl-C reaches it once, from here, and not from the terminal too.
        return subprocess.Popen(
            commands[name],
            stdin=subprocess.DEVNULL,
            pass_fds=inherited_files,
            start_new_session=True,
        )

    children: dict[str, subprocess.Popen[bytes]] = {}
    failures: dict[str, list[float]] = {name: [] for name in commands}
    try:
        for name in commands:
            children[name] = start(name)
        while not stop.wait(CHECK_SECONDS):
            for name, child in children.items():
                if child.poll() is None:
                    continue
                now = time.monotonic()
                failures[name] = [t for t in failures[name] if now - t < FAILURE_MEMORY_SECONDS]
                failures[name].append(now)
                if len(failures[name]) >= MOST_FAILURES:
                    raise UserError(f"The {name} keeps stopping; its errors are above.")
                logger.warning("The %s stopped (status %d). Restarting it.", name, child.returncode)
                _kill_group(child)
                children[name] = start(name)
    finally:
        _stop(list(children.values()))


def _stop(children: Sequence[subprocess.Popen[bytes]]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.wait(max(0, deadline - time.monotonic()))
        # A job cut short here is taken up again when its lease runs out.
        _kill_group(child)


def _kill_group(child: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()
