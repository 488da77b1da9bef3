"""The Guardian's Discussion API."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any
from urllib.parse import urlencode

from crawling.formats.guardian import comments_in
from crawling.pages.page import Page
from crawling.platforms.base import Batch, Locator, Option, Platform
from crawling.problems import Cause, Problem
from crawling.threads import Comment

QUOTE = r'(?:"|&quot;)'
KEY = re.compile(rf"shortUrlId{QUOTE}\s*:\s*{QUOTE}\\?/p\\?/([a-z0-9]+)")
NOT_COMMENTABLE = re.compile(rf"commentable{QUOTE}\s*:\s*false")
API = re.compile(rf'discussionApiUrl{QUOTE}\s*:\s*{QUOTE}(https?://[^"&\s]+)')
CLIENT = "iicon"


class Guardian(Platform):
    name = "guardian"
    label = "The Guardian"
    options = (
        Option(
            "api",
            "API address",
            kind="address",
            default="https://discussion.theguardian.com/discussion-api",
        ),
    )

    @staticmethod
    def detect(page: Page) -> dict[str, str] | None:
        if not KEY.search(page.html):
            return None
        return {"api": api[1]} if (api := API.search(page.html)) else {}

    def locate(self, page: Page) -> Locator | None:
        key = KEY.search(page.html)
        return {"key": f"/p/{key[1]}"} if key and not NOT_COMMENTABLE.search(page.html) else None

    def batches(self, locator: Locator, page: Page | None) -> Iterator[Batch]:
        path = f"discussion{locator['key']}"
        visible: dict[str, Comment] = {}
        for discussion in self._pages(path):
            records = [self._with_every_reply(record) for record in discussion["comments"]]
            comments = comments_in(records)
            visible |= {comment.id: comment for comment in comments if comment.is_visible}
            yield Batch(comments, discussion.get("commentCount"))
        # A pick may be marked in the thread, or only be on this list.
        for discussion in self._pages(f"{path}/topcomments") if visible else ():
            picks = (visible.get(str(record["id"])) for record in discussion["comments"])
            yield Batch([pick.model_copy(update={"pick": True}) for pick in picks if pick])

    def look_up(self, comment_id: str, locator: Locator) -> Comment | None:
        try:
            return comments_in([self._get(f"comment/{int(comment_id)}")["comment"]])[0]
        except Problem as problem:
            if problem.cause == Cause.MISSING:
                return None
            raise

    def _pages(self, path: str) -> Iterator[dict[str, Any]]:
        for number in count(1):
            # Flat pages hold every reply, and old discussions allow no other kind.
            found = self._get(
                path, orderBy="oldest", pageSize=100, displayThreaded="false", page=number
            )
            if found is None:
                return
            yield found["discussion"]
            if number >= found["pages"]:
                return

    def _with_every_reply(self, record: dict[str, Any]) -> dict[str, Any]:
        """In case a page comes threaded after all, with its lists of replies cut short."""
        replies = (record.get("metaData") or {}).get("responseCount", 0)
        if "responses" not in record or len(record["responses"]) >= replies:
            return record
        path = f"comment/{int(record['id'])}"
        return self._get(path, displayThreaded="true", displayResponses="true")["comment"]

    def _get(self, path: str, **query: object) -> Any:
        """None past the last page."""
        url = f"{self.api}/{path}?{urlencode({'api-key': CLIENT, **query})}"
        reply, found = self.call(url, headers={"GU-Client": CLIENT})
        is_without_picks = reply.status == 404 and path.endswith("topcomments")
        if found.get("errorCode") == "INVALID_PAGE_NUMBER" or is_without_picks:
            return None
        if not reply.ok or found.get("status") != "ok":
            raise self.refusal(reply, found.get("message"))
        return found
