"""One worker at a time may talk to a host, and only when the host is ready."""

import time
from datetime import datetime, timedelta
from typing import Any
from uuid import uuid4

from django.db.models import Q, QuerySet
from django.utils import timezone

from core import outbound
from crawling.addresses import site_of
from crawling.models import Host
from crawling.problems import Cause, Wait

LEASE_MARGIN = timedelta(seconds=4)
POLL = timedelta(seconds=0.25)
FIRST_BACKOFF = timedelta(seconds=0.5)
LONGEST_BACKOFF = timedelta(minutes=15)
FAILURES_TO_GIVE_UP = 6


def ready_at(url: str) -> datetime:
    row = _row_of(url).values_list("next_request_at", "resting_until").first()
    return max(row) if row else timezone.now()


def keeps_failing(url: str) -> bool:
    return _row_of(url).filter(failures__gte=FAILURES_TO_GIVE_UP).exists()


def start_afresh(url: str) -> None:
    """Reads robots.txt again and forgets failures. A pause that the host asked for still holds."""
    _row_of(url).update(robots={}, failures=0)


def pause_of(url: str) -> Wait | None:
    host = _row_of(url).defer("robots").first()
    return _pause(host) if host else None


class Turn:
    """A lease on a host."""

    def __init__(self, url: str, patience: timedelta) -> None:
        self.name = site_of(url)
        self._lease = uuid4()
        gives_up_at = timezone.now() + patience
        Host.objects.bulk_create([Host(name=self.name)], ignore_conflicts=True)
        while not self._claim(timezone.now()):
            if timezone.now() >= gives_up_at:
                raise self._taken()
            time.sleep(POLL.total_seconds())
        self.host = Host.objects.get(pk=self.name)

    def wait_until_ready(self, patience: timedelta, *, paced: bool) -> None:
        if pause := _pause(self.host):
            raise pause
        now = timezone.now()
        start = max(now, self.host.next_request_at) if paced else now
        if start - now > patience:
            message = f"{self.name} asks for a long delay between requests."
            raise Wait(Cause.ROBOTS, message, start)
        if self.host.leased_until < start + timedelta(seconds=outbound.DEADLINE_SECONDS):
            if not self._claim(start):
                raise self._taken()
            self.host.leased_until = _lease_from(start)
        time.sleep(max(0, (start - timezone.now()).total_seconds()))

    def record(self, delay: timedelta, hourly_quota: int | None, *, failed: bool) -> None:
        now = timezone.now()
        hour = now.replace(minute=0, second=0, microsecond=0)
        self.save(
            next_request_at=now + delay,
            leased_until=_lease_from(now),
            failures=self.host.failures + 1 if failed else 0,
            hour=hour,
            requests_in_hour=self.host.requests_in_hour + 1 if hour == self.host.hour else 1,
        )
        if hourly_quota and self.host.requests_in_hour >= hourly_quota:
            self.rest_until_next_hour()

    def back_off(self, cause: Cause, asked_for: timedelta | None) -> None:
        own = min(FIRST_BACKOFF * 2 ** min(self.host.failures - 1, 20), LONGEST_BACKOFF)
        self._rest(cause, timezone.now() + max(own, asked_for or own))

    def rest_until_next_hour(self) -> None:
        self._rest(Cause.QUOTA, self.host.hour + timedelta(hours=1))

    def save(self, **fields: Any) -> None:
        if Host.objects.filter(pk=self.name, lease=self._lease).update(**fields):
            vars(self.host).update(fields)

    def end(self, cookies: list[dict[str, Any]]) -> None:
        self.save(lease=None, leased_until=timezone.now(), cookies=cookies)

    def _rest(self, cause: Cause, until: datetime) -> None:
        if until > self.host.resting_until:
            self.save(resting_until=until, resting_cause=cause.value)

    def _claim(self, start: datetime) -> bool:
        free = Q(lease=None) | Q(lease=self._lease) | Q(leased_until__lt=timezone.now())
        hosts = Host.objects.filter(free, pk=self.name)
        return bool(hosts.update(lease=self._lease, leased_until=_lease_from(start)))

    def _taken(self) -> Wait:
        message = f"Another crawl is using {self.name}. Try again in a moment."
        return Wait(Cause.UNREACHABLE, message, timezone.now() + 4 * POLL)


def _row_of(url: str) -> QuerySet[Host]:
    return Host.objects.filter(pk=site_of(url))


def _lease_from(start: datetime) -> datetime:
    return start + timedelta(seconds=outbound.DEADLINE_SECONDS) + LEASE_MARGIN


def _pause(host: Host) -> Wait | None:
    if host.resting_until <= timezone.now():
        return None
    why = "has a quota that is used up" if host.resting_cause == Cause.QUOTA else "has been failing"
    until = timezone.localtime(host.resting_until)
    message = f"{host.name} {why}, so IICON leaves it alone until {until:%H:%M:%S %Z}."
    return Wait(Cause(host.resting_cause or Cause.UNREACHABLE), message, host.resting_until)
