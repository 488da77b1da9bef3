"""The one door out: every request that IICON makes goes through `Client.send`."""

import os
import socket
import ssl
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, timedelta
from email.utils import parsedate_to_datetime
from typing import Any, Self
from urllib.parse import urlsplit

import requests
from django.conf import settings
from django.utils import timezone
from urllib3.exceptions import HTTPError

from core.outbound.connections import GuardedAdapter, PrivateAddress
from core.version import VERSION

ROBOT_NAME = "IICON"
DEADLINE_SECONDS = 30
MAX_BYTES = 10_000_000
LONGEST_RETRY_AFTER = timedelta(days=1)


class NoReply(Exception):
    """The message names the host and no more of the request, which may hold a credential."""

    def __init__(self, message: str, *, may_pass: bool = False) -> None:
        super().__init__(message)
        self.may_pass = may_pass


@dataclass(frozen=True, repr=False)
class Reply:
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def retry_after(self) -> timedelta | None:
        stated = self.headers.get("Retry-After", "").strip()
        try:
            if stated.isdecimal():
                wait = timedelta(seconds=int(stated[:9]))
            else:
                moment = parsedate_to_datetime(stated)
                wait = moment.replace(tzinfo=moment.tzinfo or UTC) - timezone.now()
        except (ValueError, OverflowError):
            return None
        return min(max(wait, timedelta()), LONGEST_RETRY_AFTER)


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Otherwise requests reads a redirect's whole body, even when told not to follow it."""


class Client:
    """Holds cookies and one connection. Callers follow redirects, as each has its own rules."""

    def __init__(self) -> None:
        self._adapter = GuardedAdapter()
        self._session = _Session()
        # A proxy would hide the address from the guard, and .netrc would hand out passwords.
        self._session.trust_env = False
        self._session.verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
        contact = f"; +{settings.IICON_URL}" if settings.IICON_URL else ""
        self._session.headers["User-Agent"] = f"{ROBOT_NAME}/{VERSION} (comment crawler{contact})"
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, self._adapter)
        self.cookies = self._session.cookies

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: Any) -> None:
        self.hang_up()

    def hang_up(self) -> None:
        self._adapter.close()

    def send(
        self,
        url: str,
        *,
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        body: bytes | None = None,
        max_bytes: int = MAX_BYTES,
    ) -> Reply:
        host = "The address"
        try:
            host = urlsplit(url).netloc.rpartition("@")[2] or host
            with (
                self._adapter.deadline(DEADLINE_SECONDS),
                self._session.request(
                    method, url, headers=headers, data=body, stream=True, timeout=DEADLINE_SECONDS
                ) as response,
            ):
                content = bytearray()
                for chunk in response.iter_content(65_536):
                    content += chunk
                    if len(content) > max_bytes:
                        raise NoReply(f"{host} sent more than {max_bytes / 1e6:g} MB.")
            # A body of no stated length just seems to end when the deadline cuts it.
            if self._adapter.is_overdue:
                raise TimeoutError
            return Reply(url, response.status_code, response.headers, bytes(content))
        except NoReply:
            self.hang_up()
            raise
        except (PrivateAddress, OSError, HTTPError, ValueError) as error:
            self.hang_up()
            raise self._explain(error, host) from None

    def _explain(self, error: BaseException, host: str) -> NoReply:
        causes = [error]
        while cause := causes[-1].__cause__ or causes[-1].__context__:
            causes.append(cause)

        def due_to(kind: type[BaseException]) -> bool:
            return any(isinstance(cause, kind) for cause in causes)

        if isinstance(error, PrivateAddress):
            return NoReply(
                f"{host} is a private address. To allow it, add it to IICON_FETCH_ALLOW."
            )
        if isinstance(error, ValueError):
            return NoReply(f"{host} cannot be asked: the address or a header is malformed.")
        if due_to(ssl.SSLCertVerificationError):
            return NoReply(f"{host} has a certificate that cannot be trusted.")
        if self._adapter.is_overdue or due_to(TimeoutError):
            return NoReply(f"{host} took too long to answer.", may_pass=True)
        if due_to(socket.gaierror):
            return NoReply(f"{host} was not found. Check the spelling.", may_pass=True)
        if due_to(ConnectionRefusedError):
            return NoReply(f"{host} refused the connection.", may_pass=True)
        return NoReply(f"{host} could not be reached, or broke off its answer.", may_pass=True)
