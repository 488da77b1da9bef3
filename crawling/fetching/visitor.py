"""Makes requests as a well-behaved robot does."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self
from urllib.parse import urljoin

from requests.cookies import create_cookie

from core.outbound import Client, NoReply, Reply
from crawling.addresses import home_of, resolve, site_of
from crawling.fetching import robots
from crawling.fetching.hosts import Turn
from crawling.pages.walls import wall_at
from crawling.problems import Cause, Problem, walled

MOST_REDIRECTS = 10
REDIRECTS = (301, 302, 303, 307, 308)
PATIENCE_WITH_DELAY = timedelta(minutes=2)
PATIENCE_WITH_OTHERS = timedelta(seconds=8)
COOKIE_FIELDS = ("name", "value", "domain", "path", "secure", "expires")


@dataclass(frozen=True)
class Visit:
    reply: Reply
    redirects: tuple[Reply, ...]


class Visitor:
    """Holds one host at a time. A 429, a 5xx or no reply raises Problem, and rests the host."""

    def __init__(self, delay_seconds: float, time_limit: float | None = None) -> None:
        self._delay = timedelta(seconds=delay_seconds)
        self._ends = time.monotonic() + time_limit if time_limit else None
        self._client = Client()
        self._turn: Turn | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: Any) -> None:
        self.leave()

    def get(self, url: str, *, within: str = "", obey_robots: bool = True, **request: Any) -> Visit:
        """Follows redirects, but with `within` only on that site and its subdomains."""
        redirects: list[Reply] = []
        while len(redirects) <= MOST_REDIRECTS:
            if obey_robots and not self.robots_of(url).allow(url):
                wall = wall_at(url) if redirects else None
                message = f"The robots.txt of {site_of(url)} does not let IICON read this."
                raise walled(wall) if wall else Problem(Cause.ROBOTS, message)
            reply = self.call(url, **request)
            target = reply.status in REDIRECTS and _location(reply)
            if not target:
                return Visit(reply, tuple(redirects))
            if within and not f".{site_of(target)}".endswith(f".{within}"):
                wall = wall_at(target)
                message = f"It redirects to another site, {site_of(target)}."
                raise walled(wall) if wall else Problem(Cause.ELSEWHERE, message)
            if reply.status < 307:
                request |= {"method": "GET", "body": None}
            redirects.append(reply)
            url = target
        raise Problem(Cause.UNREACHABLE, "It redirects in a loop.")

    def call(
        self, url: str, *, hourly_quota: int | None = None, paced: bool = True, **request: Any
    ) -> Reply:
        """One request, as made to an API with a key: no robots.txt, and no redirect followed."""
        turn = self._turn_at(url)
        turn.wait_until_ready(self._patience(), paced=paced)
        try:
            reply = self._client.send(url, **request)
        except NoReply as failure:
            turn.record(self._delay_after(turn), hourly_quota, failed=failure.may_pass)
            if failure.may_pass:
                turn.back_off(Cause.UNREACHABLE, None)
            raise Problem(Cause.UNREACHABLE, str(failure), may_pass=failure.may_pass) from None
        is_challenge = reply.headers.get("cf-mitigated") == "challenge"
        failed = (reply.status == 429 or reply.status >= 500) and not is_challenge
        turn.record(self._delay_after(turn), hourly_quota, failed=failed)
        if failed:
            cause = Cause.QUOTA if reply.status == 429 else Cause.UNREACHABLE
            turn.back_off(cause, reply.retry_after)
            how = "asks for fewer requests" if reply.status == 429 else "has an error of its own"
            raise Problem(cause, f"{turn.name} {how} (HTTP {reply.status}).", may_pass=True)
        return reply

    def robots_of(self, url: str) -> robots.Robots:
        origin = home_of(url)
        known = self._turn_at(url).host.robots.get(origin)
        if not known or time.time() - known["at"] > robots.KEPT_SECONDS:
            reply = self.get(f"{origin}robots.txt", obey_robots=False).reply
            known = {"text": robots.rules_in(reply), "at": time.time()}
            turn = self._turn_at(url)
            earliest = turn.host.next_request_at - self._delay_after(turn)
            turn.save(robots=turn.host.robots | {origin: known})
            turn.save(next_request_at=earliest + self._delay_after(turn))
        return robots.Robots(known["text"])

    def quota_is_spent(self, url: str) -> None:
        self._turn_at(url).rest_until_next_hour()

    def leave(self) -> None:
        self._client.hang_up()
        if turn := self._turn:
            host = turn.name.rpartition(":")[0] or turn.name
            own = (c for c in self._client.cookies if host in c.domain or c.domain in f".{host}")
            self._turn = None
            turn.end([{field: getattr(cookie, field) for field in COOKIE_FIELDS} for cookie in own])

    def _turn_at(self, url: str) -> Turn:
        if self._turn is None or self._turn.name != site_of(url):
            self.leave()
            self._turn = Turn(url, min(PATIENCE_WITH_OTHERS, self._patience()))
            for cookie in self._turn.host.cookies:
                self._client.cookies.set_cookie(create_cookie(**cookie))
        return self._turn

    def _delay_after(self, turn: Turn) -> timedelta:
        asked_for = (robots.Robots(known["text"]).delay for known in turn.host.robots.values())
        return max([self._delay, *asked_for])

    def _patience(self) -> timedelta:
        if self._ends is None:
            return PATIENCE_WITH_DELAY
        if (left := self._ends - time.monotonic()) <= 0:
            raise Problem(Cause.UNREACHABLE, "The site is too slow to show more of it here.")
        return timedelta(seconds=left)


def validators_of(reply: Reply) -> Mapping[str, str]:
    """The headers that ask for this address again only if it has changed."""
    names = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
    return {
        asked: value
        for given, asked in names.items()
        if (value := reply.headers.get(given)) and value.isprintable()
    }


def _location(reply: Reply) -> str | None:
    # Headers are read as Latin-1, but sites write UTF-8 in this one.
    stated = reply.headers.get("Location", "").encode("latin-1").decode(errors="replace")
    # Not the tidied address: a site that redirects to add a parameter would loop.
    tidied = resolve(reply.url, stated)
    return tidied and (tidied if "@" in stated else urljoin(reply.url, stated))
