"""Real servers on loopback, which a test may stop and start again."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from uuid import uuid4

import psycopg

from tests.support.needs import find_program, program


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


class Server:
    def __enter__(self):
        self.port, self.folder = free_port(), Path(tempfile.mkdtemp(prefix="iicon-server-"))
        self.start()
        return self

    def __exit__(self, *details):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        self._process = subprocess.Popen(self.command(), cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_until(lambda: is_listening(self.port))

    def stop(self):
        self._process.kill()
        self._process.wait()


class Redis(Server):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [
            program("redis-server"),
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--save",
            "",
        ]


class RethinkDB(Server):
    PASSWORD = "p@ss word"

    @property
    def url(self):
        return f"rethinkdb://admin:p%40ss%20word@127.0.0.1:{self.port}/corpus"

    def command(self):
        options = {"driver-port": self.port, "cluster-port": free_port(), "cache-size": 100}
        options |= {"bind": "127.0.0.1", "initial-password": self.PASSWORD}
        flags = [str(part) for name, value in options.items() for part in (f"--{name}", value)]
        return ["rethinkdb", "--no-http-admin", "--no-update-check", *flags]


class PostgreSQL(Server):
    FOLDERS = tuple(Path("/usr/lib/postgresql").glob("*/bin"))

    @classmethod
    def is_installed(cls):
        return bool(find_program("pg_ctl", also_in=cls.FOLDERS))

    def __init__(self, durable=False):
        self._pg_ctl = program("pg_ctl", also_in=self.FOLDERS)
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        self._options = "" if durable else "-F"

    def new_database(self):
        address, name = f"postgres://iicon@127.0.0.1:{self.port}", f"iicon_{uuid4().hex}"
        with psycopg.connect(f"{address}/postgres", autocommit=True) as database:
            database.execute(f"CREATE DATABASE {name}")
        return f"{address}/{name}"

    def start(self):
        if not (self.folder / "data").exists():
            if self._user:
                shutil.chown(self.folder, self._user)
            self._control("initdb", "-o", "--auth=trust --username=iicon --encoding=UTF8 --no-sync")
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder} {self._options}"
        self._control("start", "-l", "log", "-o", options)

    def stop(self):
        self._control("stop", "--mode=immediate")

    def _control(self, *arguments):
        command = [self._pg_ctl, "--silent", "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self._user, check=True)
