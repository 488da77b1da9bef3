"""Real servers on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support.needs import program


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return result


@contextmanager
def redis_server(folder):
    port = free_port()
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: is_listening(port))
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.kill()


@contextmanager
def postgresql_server():
    pg_ctl = program("pg_ctl", also_in=Path("/usr/lib/postgresql").glob("*/bin"))
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(*arguments):
            command = [pg_ctl, "--silent", "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True)

        control("initdb", "-o", "--auth=trust --username=iicon --encoding=UTF8 --no-sync")
        control("start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F")
        try:
            yield f"postgres://iicon@127.0.0.1:{port}/postgres"
        finally:
            control("stop", "--mode=immediate")
