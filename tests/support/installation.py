"""Runs the `iicon` command as a user would."""

import json
import os
import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import psycopg
import requests

from tests.support.servers import wait_until

PASSWORD = "a long enough pass phrase"
RECURRING = ("back_up", "keep_schedule", "mirror_threads", "recheck_picks", "tend_source")


class Installation:
    def __init__(self, home):
        self.home = self.data = home
        self.env = {**os.environ, "IICON_HOME": str(home), "IICON_FETCH_ALLOW": "127.0.0.1"}
        # As for a user, IICON's own modules are compiled once and not at every start.
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)
        self.server, self._spawned = None, []
        self._log = home.with_suffix(".log")

    def command(self, *arguments):
        return [sys.executable, "-m", "iicon_site", *map(str, arguments)]

    def run(self, *arguments, status=0, **options):
        done = subprocess.run(
            self.command(*arguments), env=self.env, capture_output=True, text=True, **options
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    def call(self, function, *arguments):
        """Calls "module:name" inside the installation, and returns what it printed."""
        code = f"import pkgutil; pkgutil.resolve_name({function!r})(*{arguments!r})"
        return self.run("shell", "--no-imports", "-c", code).stdout

    def spawn(self, *arguments, first="pass"):
        """In the background, until `stop`. `first` is Python to run beforehand."""
        script = f"{first}\nfrom iicon_site.__main__ import main; main()"
        command = [sys.executable, "-c", script, *map(str, arguments)]
        with self._log.open("a") as log:
            self._spawned.append(subprocess.Popen(command, env=self.env, stdout=log, stderr=log))
        return self._spawned[-1]

    def use(self, postgresql=None, redis=None):
        if postgresql:
            self.env |= {"DATABASE_URL": postgresql.new_database(), "IICON_SECRET_KEY": "k" * 50}
        if redis:
            self.env["REDIS_URL"] = redis.url

    def records(self, *arguments):
        output = self.run(*arguments, "--format", "json").stdout
        return [json.loads(line) for line in output.splitlines()]

    def add_user(self, name, role):
        self.run("adduser", name, "--role", role, "--password-stdin", input=PASSWORD)

    def lose_the_encoder(self):
        """Empty caches and no model hub. Its client would retry a closed port for 23 seconds."""
        self.env |= {
            "IICON_CACHE": str(self.home / "cache"),
            "HF_HUB_CACHE": str(self.home / "hub"),
            "HF_HUB_OFFLINE": "1",
        }

    def start(self, command="serve"):
        """Returns the site's address, once it answers."""
        self.data = self.home / "demo" if command == "demo" else self.home
        with self._log.open("w") as log:
            self.server = subprocess.Popen(
                self.command(command, "--port", 0), env=self.env, stdout=log, stderr=log
            )

        def address():
            assert self.server.poll() is None, self.log
            return re.search(r"IICON is at (\S+)/", self.log)

        url = wait_until(address)[1]
        assert requests.get(f"{url}/healthz", timeout=60).json() == {"status": "ok"}
        return url

    def stop(self):
        for process in self._spawned:
            process.terminate()
        while self._spawned:
            with suppress(subprocess.TimeoutExpired):
                self._spawned[-1].wait(30)
            self._spawned.pop().kill()
        if self.server and self.server.poll() is None:
            self.server.send_signal(signal.SIGINT)
            self.server.wait(30)

    def children(self):
        """The command line of each process that `serve` started, by process id."""
        listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], text=True)
        rows = (line.split(None, 2) for line in listing.splitlines())
        return {int(pid): args for pid, parent, args in rows if int(parent) == self.server.pid}

    @property
    def log(self):
        return self._log.read_text()

    @property
    def demo_passwords(self):
        return dict(re.findall(r"^(\w+) +(\S{19})$", self.log, re.MULTILINE))

    def count(self, rows):
        return self.execute(f"SELECT COUNT(*) FROM {rows}")[0][0]

    def expire_leases(self):
        """Saves waiting half a minute for those of a killed process."""
        for table in ("core_job", "crawling_host"):
            self.execute(f"UPDATE {table} SET leased_until = '2000-01-01 00:00:00'")

    def presume_the_queue_lost(self):
        """Saves the same wait before the scheduler queues a job again."""
        self.execute("UPDATE core_job SET queued_at = NULL")

    def execute(self, statement):
        if url := self.env.get("DATABASE_URL"):
            database = psycopg.connect(url)
        else:
            database = sqlite3.connect(self.data / "iicon.sqlite3", timeout=60)
        with closing(database), database:
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def jobs_left(self):
        return self.count(f"core_job WHERE kind NOT IN {RECURRING}")

    def wait_for_jobs(self, seconds=300):
        wait_until(lambda: not self.jobs_left(), seconds)

    def wait_for(self, rows):
        wait_until(lambda: self.count(rows))
