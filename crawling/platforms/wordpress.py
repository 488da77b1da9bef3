"""WordPress's own comments, through its REST API."""

import html
import re
from base64 import b64encode
from collections.abc import Iterator
from itertools import count
from typing import Any
from urllib.parse import urlencode, urlsplit

from core.outbound import Reply
from crawling.formats.wxr import author_key
from crawling.markup import plain_text
from crawling.pages.page import Page
from crawling.platforms.base import Batch, Locator, Option, Platform
from crawling.problems import Cause, Problem
from crawling.threads import Comment, Status

API_RELATION = "https://api.w.org/"
API_HEADER = re.compile(r'<([^>]+)>;\s*rel="https://api\.w\.org/"')
POST_IDS = [
    re.compile(pattern)
    for pattern in (
        r"""<link[^>]{0,200}(?:/|%2F)wp(?:/|%2F)v2(?:/|%2F)(?:posts|pages)(?:/|%2F)(\d+)["']""",
        r"""<body[^>]{0,2000}\bpostid-(\d+)""",
        r"""name=["']comment_post_ID["'] value=["'](\d+)""",
        r"""rel=["']shortlink["'] href=["'][^"']{0,200}\?p=(\d+)""",
    )
]
STATUSES = {"approved": Status.VISIBLE, "spam": Status.SPAM, "trash": Status.REMOVED}


class WordPress(Platform):
    name = "wordpress"
    label = "WordPress"
    options = (
        Option("api", "API address", "It usually ends in /wp-json/.", "address", required=True),
        Option("user", "User name", "Not needed for reading, unless the API is closed."),
        Option("password", "Application password", "Made in that user’s profile.", "secret"),
        Option(
            "pick_key",
            "Meta key of a pick",
            "If the site marks featured comments with one.",
            default="editors_pick",
        ),
    )

    @staticmethod
    def detect(page: Page) -> dict[str, str] | None:
        in_header = API_HEADER.search(page.headers.get("Link", ""))
        in_page = next((url for _, url in page.related(API_RELATION)), None)
        api = in_page or (in_header and page.resolve(in_header[1]))
        return {"api": api} if api else None

    def locate(self, page: Page) -> Locator | None:
        for pattern in POST_IDS:
            if match := pattern.search(page.html):
                return {"post": match[1]}
        slug = urlsplit(page.url).path.rstrip("/").rpartition("/")[2].removesuffix(".html")
        return {"slug": slug} if slug else None

    def batches(self, locator: Locator, page: Page | None) -> Iterator[Batch]:
        post = locator.get("post") or self._post_with(locator["slug"])
        for number in count(1):
            reply, records = self._get(
                "comments", post=post, per_page=100, orderby="id", order="asc", page=number
            )
            comments = [self.comment_of(record) for record in records]
            total = reply.headers.get("X-WP-Total")
            yield Batch(comments, int(total) if total else None)
            # A short page need not be the last, as comments are dropped after paging.
            pages = reply.headers.get("X-WP-TotalPages")
            if number >= int(pages) if pages else not records:
                return

    def look_up(self, comment_id: str, locator: Locator) -> Comment | None:
        reply, found = self.request(f"comments/{int(comment_id)}", {})
        if reply.ok:
            return self.comment_of(found)
        if found.get("code") in ("rest_cannot_read", "rest_comment_invalid_id"):
            return None
        raise self.refusal(reply, found.get("code"))

    def comment_of(self, record: dict[str, Any]) -> Comment:
        name = html.unescape(record["author_name"])
        is_comment = record.get("type", "comment") in ("", "comment")
        return Comment.fetched(
            id=record["id"],
            parent=record["parent"],
            author=author_key(record["author"], name),
            name=name,
            text=plain_text(record["content"]["rendered"]),
            status=STATUSES.get(record["status"], Status.HELD) if is_comment else Status.SPAM,
            posted=record["date_gmt"],
            pick=bool((record.get("meta") or {}).get(self.settings["pick_key"])),
        )

    def request(self, route: str, query: dict[str, object], **request: Any) -> tuple[Reply, Any]:
        # Without pretty links, the root is /?rest_route=/ and already has a query.
        url = f"{self.api}/wp/v2/{route}{'&' if '?' in self.api else '?'}{urlencode(query)}"
        headers = request.pop("headers", {})
        if signed := bool(self.settings["user"] and self.settings["password"]):
            login = f"{self.settings['user']}:{self.settings['password']}"
            headers["Authorization"] = f"Basic {b64encode(login.encode()).decode()}"
        return self.call(url.rstrip("?&"), signed=signed, headers=headers, **request)

    def _get(self, route: str, **query: object) -> tuple[Reply, list[dict[str, Any]]]:
        reply, found = self.request(route, query)
        if reply.ok:
            return reply, found
        if found.get("code") == "rest_cannot_read_post":
            raise Problem(Cause.WALL, "This post is private, or has a password.")
        if found.get("code") == "rest_no_route":
            raise Problem(
                Cause.LAYOUT,
                "This WordPress has closed its comments API. Choose “Comments in the page”.",
            )
        raise self.refusal(reply, found.get("code"))

    def _post_with(self, slug: str) -> int:
        for post in self._get("posts", slug=slug, _fields="id")[1]:
            return post["id"]
        raise Problem(Cause.MISSING, "WordPress has no post at this address.")
