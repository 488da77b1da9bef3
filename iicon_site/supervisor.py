"""Keeps a few child processes running until told to stop."""

import logging
import os
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

logger = logging.getLogger(__name__)

CHECK_SECONDS = 0.2
GRACE_SECONDS = 5
# It never gives up: a database or Redis that is down may be back in a minute.
SECONDS_BETWEEN_STARTS = 5


def supervise(commands: Mapping[str, Sequence[str]], inherited_files: Sequence[int]) -> None:
    stop = threading.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(signal_number, lambda *_: stop.set())

    def start(name: str) -> subprocess.Popen[bytes]:
        # In a group of its own, Ctrl-C reaches it once, from here, and not from the terminal too.
        # Not a session, as Linux shares time evenly among sessions whatever their niceness.
        return subprocess.Popen(
            commands[name],
            stdin=subprocess.DEVNULL,
            pass_fds=inherited_files,
            process_group=0,
        )

    children: dict[str, subprocess.Popen[bytes]] = {}
    next_start = dict.fromkeys(commands, 0.0)
    try:
        while not stop.is_set():
            for name in commands:
                if name in children and (status := children[name].poll()) is not None:
                    logger.warning("The %s stopped (status %d) and will restart.", name, status)
                    _kill_group(children.pop(name))
                if name not in children and time.monotonic() >= next_start[name]:
                    children[name] = start(name)
                    next_start[name] = time.monotonic() + SECONDS_BETWEEN_STARTS
            time.sleep(CHECK_SECONDS)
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
