"""What robots.txt allows, after RFC 9309."""

from datetime import timedelta
from functools import lru_cache

from protego import Protego

from core.outbound import ROBOT_NAME, Reply

KEPT_SECONDS = 3600
MAX_BYTES = 512_000
LONGEST_DELAY_SECONDS = 86_400


class Robots:
    def __init__(self, text: str) -> None:
        self._rules = _parsed(text)

    def allow(self, url: str) -> bool:
        return self._rules.can_fetch(url, ROBOT_NAME)

    @property
    def delay(self) -> timedelta:
        seconds = self._rules.crawl_delay(ROBOT_NAME) or 0
        return timedelta(seconds=min(seconds, LONGEST_DELAY_SECONDS) if seconds > 0 else 0)

    @property
    def sitemaps(self) -> list[str]:
        return list(self._rules.sitemaps)


def rules_in(reply: Reply) -> str:
    """A missing file allows everything. A failing one never gets here: it stops the fetch."""
    text = reply.body[:MAX_BYTES].decode("utf-8-sig", errors="replace")
    return text.replace("\x00", "") if reply.ok else ""


@lru_cache(maxsize=64)
def _parsed(text: str) -> Protego:
    return Protego.parse(text)
