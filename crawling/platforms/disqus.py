"""Disqus, through its web API."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from core.outbound import Reply
from crawling.formats.disqus import author_key, status_of
from crawling.markup import plain_text
from crawling.pages.page import Page
from crawling.platforms.base import Batch, Locator, Option, Platform, script_value
from crawling.problems import Cause, Problem
from crawling.threads import Comment

SIGN = re.compile(r"""id=["']?disqus_thread|\.disqus\.com/embed\.js|disqusIdentifier""")
EMBED_SCRIPT = re.compile(r"//([\w-]+)\.disqus\.com/embed\.js")
HOURLY_LIMIT = 13
BAD_ARGUMENT = 2


class Disqus(Platform):
    name = "disqus"
    label = "Disqus"
    hourly_quota = 1_000
    # The count is kept apart from the posts, and need not agree with them.
    counts_exactly = False
    options = (
        Option("forum", "Shortname", "The site’s name at Disqus.", required=True),
        Option("secret", "API secret", "From your application at Disqus.", "secret", required=True),
        Option("api", "API address", kind="address", default="https://disqus.com/api/3.0"),
    )

    @staticmethod
    def detect(page: Page) -> dict[str, str] | None:
        if not SIGN.search(page.html):
            return None
        script = EMBED_SCRIPT.search(page.html)
        named = script_value(page.html, "disqus_shortname", "disqusShortname")
        return {"forum": named or (script[1] if script else "")}

    def locate(self, page: Page) -> Locator:
        names = ("disqusIdentifier", "page.identifier", "disqus_identifier")
        if identifier := script_value(page.html, *names):
            return {"thread:ident": identifier}
        stated = script_value(page.html, "disqusUrl", "page.url", "disqus_url")
        return {"thread:link": stated or page.canonical or page.url}

    def batches(self, locator: Locator, page: Page | None) -> Iterator[Batch]:
        query = {"forum": self.settings["forum"], "limit": 100, "order": "asc", "related": "thread"}
        while True:
            reply, found = self.request("threads/listPosts", query | locator)
            if found["code"] == BAD_ARGUMENT and "thread" in found["response"]:
                raise Problem(Cause.MISSING, "Disqus has no thread for this article.")
            if found["code"]:
                raise self.refusal(reply, found["response"])
            thread = next((post["thread"] for post in found["response"]), None)
            stated = thread.get("posts") if isinstance(thread, dict) else None
            yield Batch([comment_of(post) for post in found["response"]], stated)
            # `next` is filled even on the last page.
            if not found["cursor"]["hasNext"]:
                return
            query["cursor"] = found["cursor"]["next"]

    def look_up(self, comment_id: str, locator: Locator) -> Comment | None:
        reply, found = self.request("posts/details", {"post": comment_id})
        if found["code"] == BAD_ARGUMENT and "post" in found["response"]:
            return None
        if found["code"]:
            raise self.refusal(reply, found["response"])
        return comment_of(found["response"])

    def request(self, route: str, query: dict[str, Any]) -> tuple[Reply, Any]:
        signed = urlencode({"api_secret": self.settings["secret"], **query})
        reply, found = self.call(f"{self.api}/{route}.json?{signed}")
        if found["code"] == HOURLY_LIMIT or reply.headers.get("X-Ratelimit-Remaining") == "0":
            self.reader.visitor.quota_is_spent(self.api)
        if found["code"] == HOURLY_LIMIT:
            raise Problem(Cause.QUOTA, "This hour’s quota at Disqus is used up.", may_pass=True)
        return reply, found


def comment_of(post: dict[str, Any]) -> Comment:
    author = post.get("author") or {}
    return Comment.fetched(
        id=post["id"],
        parent=post["parent"],
        author=author_key(author.get("username"), author.get("name")),
        name=author.get("name"),
        text=plain_text(post["message"] or ""),
        status=status_of(post.get("isDeleted"), post.get("isSpam"), post.get("isApproved", True)),
        posted=post["createdAt"],
        up=post.get("likes"),
        down=post.get("dislikes"),
        pick=post.get("isHighlighted"),
    )
