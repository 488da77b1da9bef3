"""The web server, the workers and the scheduler, as one thing to start and stop."""

import os
import socket
import sys
from argparse import ArgumentParser

import django_rq
from django.conf import settings
from django.db import connection
from redis import RedisError

from core.errors import UserError
from iicon_site.supervisor import GRACE_SECONDS, supervise
from ranking.rankers.registry import ranker_named

WEB_THREADS = 8
# Longer than proxies keep an idle connection. A request sent just as the server closes one is lost.
KEEP_ALIVE_SECONDS = 130
# Well within the 1,024 open files that a process is usually allowed.
MOST_CONNECTIONS = 500
# One scorer encodes while the other stores, and one crawler goes on while the other's site stalls.
WORKERS = {"scoring": 2, "crawling": 2}


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes a free one")
    parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")


def listen(host: str, port: int) -> socket.socket:
    """Done before anything starts, so that a bad setting is one clear error."""
    ranker_named(settings.IICON_RANKER)
    if settings.REDIS_URL:
        try:
            django_rq.get_connection(settings.JOB_QUEUES[0]).ping()
        except (RedisError, ValueError) as error:
            raise UserError(f"REDIS_URL cannot be used: {error}") from error
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise UserError(f"Cannot listen on port {port}; try another --port. {error}") from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    local = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    return f"{settings.IICON_URL or local}/"


def run(listener: socket.socket) -> None:
    """Returns after Ctrl-C, once everything has stopped."""
    connection.close()
    sys.stdout.flush()
    if settings.IN_CHECKOUT:
        # manage.py runs without IICON being installed, so its children must too.
        os.environ["PYTHONPATH"] = os.pathsep.join([str(settings.CHECKOUT), *sys.path[1:]])
    # -P keeps a folder in the working directory, such as `core`, from shadowing IICON's own.
    python = [sys.executable, "-P", "-m"]
    web = [
        *python,
        "gunicorn",
        "iicon_site.wsgi",
        f"--bind=fd://{listener.fileno()}",
        f"--threads={WEB_THREADS}",
        f"--keep-alive={KEEP_ALIVE_SECONDS}",
        f"--worker-connections={MOST_CONNECTIONS}",
        f"--graceful-timeout={GRACE_SECONDS - 2}",
        f"--chdir={settings.IICON_HOME}",
        "--no-control-socket",
        "--log-level=warning",
    ]
    commands = {
        "web server": web,
        **{
            f"{queue} worker {number + 1}": [*python, "iicon_site", "worker", "--queue", queue]
            for queue in settings.JOB_QUEUES
            for number in range(WORKERS.get(queue, 1))
        },
        "scheduler": [*python, "iicon_site", "scheduler"],
    }
    supervise(commands, inherited_files=[listener.fileno()])
