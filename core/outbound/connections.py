"""Sockets that connect only to checked addresses, and that a deadline can cut."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection

from core.outbound.guard import may_connect

CONNECT_SECONDS = 10


class PrivateAddress(Exception):
    """Not an OSError, which urllib3 would wrap and disguise."""


class GuardedAdapter(HTTPAdapter):
    """Keeps at most one connection open."""

    def __init__(self) -> None:
        super().__init__(pool_connections=1, pool_maxsize=1)
        self._ends = 0.0
        self._socket: socket.socket | None = None
        connect = self._connect

        class Plain(HTTPConnection):
            def _new_conn(self) -> socket.socket:
                return connect(self.host, self.port)

        class Secure(Plain, HTTPSConnection):
            pass

        self.poolmanager.pool_classes_by_scheme = {
            "http": type("Pool", (HTTPConnectionPool,), {"ConnectionCls": Plain}),
            "https": type("Pool", (HTTPSConnectionPool,), {"ConnectionCls": Secure}),
        }

    @contextmanager
    def deadline(self, seconds: float) -> Iterator[None]:
        """Socket timeouts start again at each byte, so a trickle would never reach them."""
        self._ends = time.monotonic() + seconds
        timer = threading.Timer(seconds, self._cut)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    @property
    def is_overdue(self) -> bool:
        return time.monotonic() >= self._ends

    def close(self) -> None:
        super().close()
        self._drop_socket()

    def _connect(self, host: str, port: int) -> socket.socket:
        self._drop_socket()
        found: list[Any] = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        addresses = [address[0] for *_, address in found]
        if not all(may_connect(host, port, a, settings.IICON_FETCH_ALLOW) for a in addresses):
            raise PrivateAddress(host)
        failure: OSError = TimeoutError()
        for address in addresses:
            if (left := self._ends - time.monotonic()) <= 0:
                break
            try:
                # The address that was checked, since a second look-up could give another.
                connected = socket.create_connection((address, port), min(left, CONNECT_SECONDS))
            except OSError as error:
                failure = error
                continue
            connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            # A copy, because TLS takes the original over.
            self._socket = connected.dup()
            return connected
        raise failure

    def _cut(self) -> None:
        if open_socket := self._socket:
            with suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)

    def _drop_socket(self) -> None:
        self._cut()
        if self._socket:
            self._socket.close()
            self._socket = None
