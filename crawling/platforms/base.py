"""What every comment platform provides."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from core.outbound import Reply
from crawling.fetching.reader import Reader
from crawling.pages.page import Page
from crawling.problems import Cause, Problem
from crawling.threads import Comment

Locator = dict[str, str]


@dataclass(frozen=True)
class Option:
    name: str
    label: str
    help: str = ""
    kind: Literal["text", "address", "selector", "secret"] = "text"
    default: str = ""
    required: bool = False


@dataclass(frozen=True)
class Batch:
    comments: Sequence[Comment]
    stated: int | None = None


class Platform(ABC):
    name: ClassVar[str]
    label: ClassVar[str]
    options: ClassVar[Sequence[Option]]
    hourly_quota: ClassVar[int | None] = None
    # If so, a listing that is shorter than the stated count is known to be partial.
    counts_exactly: ClassVar[bool] = True
    reads_the_page: ClassVar[bool] = False

    def __init__(self, reader: Reader, settings: Mapping[str, str]) -> None:
        self.reader = reader
        self.settings = {o.name: settings.get(o.name) or o.default for o in self.options}
        self.api = self.settings.get("api", "").rstrip("/")

    @staticmethod
    @abstractmethod
    def detect(page: Page) -> dict[str, str] | None:
        """The settings that the page gives away, or None if it shows no sign of this platform."""

    @abstractmethod
    def locate(self, page: Page) -> Locator | None:
        """What the platform knows this page's thread by, or None if it has none."""

    @abstractmethod
    def batches(self, locator: Locator, page: Page | None) -> Iterator[Batch]:
        """The whole thread, a request at a time. Raises Problem if it cannot reach the end."""

    def look_up(self, comment_id: str, locator: Locator) -> Comment | None:
        """One comment as it now stands, or None if the platform says that it is gone."""
        raise NotImplementedError

    def check_settings(self) -> None:
        for option in self.options:
            if option.required and not self.settings[option.name]:
                message = f"Reading {self.label} needs the setting “{option.label}”."
                raise Problem(Cause.CREDENTIALS, message)

    def call(self, url: str, *, signed: bool = True, **request: Any) -> tuple[Reply, Any]:
        """The reply and its JSON. A request without a key is subject to robots.txt."""
        visitor = self.reader.visitor
        if signed:
            reply = visitor.call(url, hourly_quota=self.hourly_quota, **request)
        else:
            reply = visitor.get(url, **request).reply
        try:
            return reply, json.loads(reply.body)
        except (ValueError, RecursionError):
            moved = 300 <= reply.status < 400
            # Without the platform's own words, a 404 does not say that a comment is gone.
            refusal = self.refusal(reply, "a redirect" if moved else "not JSON")
            cause = Cause.LAYOUT if refusal.cause == Cause.MISSING else refusal.cause
            raise Problem(cause, str(refusal)) from None

    def refusal(self, reply: Reply, said: object) -> Problem:
        causes = {401: Cause.CREDENTIALS, 403: Cause.CREDENTIALS, 404: Cause.MISSING}
        cause = causes.get(reply.status, Cause.LAYOUT)
        hint = {
            Cause.CREDENTIALS: "Check the credentials.",
            Cause.LAYOUT: "Check the platform’s settings.",
        }.get(cause, "")
        message = f"{self.label} answered HTTP {reply.status} ({self.scrubbed(said)}). {hint}"
        return Problem(cause, message.strip())

    def scrubbed(self, said: object) -> str:
        """A service's error message may repeat the key that it was sent."""
        text = str(said)
        for option in self.options:
            if option.kind == "secret" and self.settings[option.name]:
                text = text.replace(self.settings[option.name], "…")
        return "".join(filter(str.isprintable, text))[:200]


def script_value(html: str, *names: str) -> str:
    """The first string or number that a script on the page gives to one of these names."""
    for name in names:
        pattern = (
            rf"""{re.escape(name)}["']?\s*[:=]\s*(?:(["'])([^\n]{{1,2000}}?)\1|(\d+))\s*[,;}}\n]"""
        )
        if match := re.search(pattern, html):
            return match[3] or match[2].replace("\\/", "/")
    return ""
