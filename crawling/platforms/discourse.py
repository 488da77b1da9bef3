"""Discourse: a topic for each article, whose first post is the article."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from core.batches import in_batches
from crawling.addresses import home_of
from crawling.markup import plain_text
from crawling.pages.page import Page
from crawling.platforms.base import Batch, Locator, Option, Platform, script_value
from crawling.problems import Cause, Problem
from crawling.threads import Comment, Status

TOPIC = re.compile(r"(https?://.+?)/t/(?:[^/]*[^/\d][^/]*/)?(\d+)")
LINKS_IN_COMMENTS = (
    "//*[contains(@class, 'discourse') or contains(@id, 'discourse')]//a[contains(@href, '/t/')]"
)
POSTS_A_REQUEST = 20
ORDINARY = 1
LIKE = 2


class Discourse(Platform):
    name = "discourse"
    label = "Discourse"
    options = (
        Option("api", "Forum address", "Such as https://forum.example.", "address", required=True),
        Option(
            "key",
            "API key",
            "Needed if the forum is private, or if pages name their topic by address only.",
            "secret",
        ),
        Option("user", "API user name", default="system"),
    )

    @staticmethod
    def detect(page: Page) -> dict[str, str] | None:
        if "DiscourseEmbed" in page.html:
            return {"api": page.resolve(script_value(page.html, "discourseUrl")) or ""}
        if topic := _linked_topic(page):
            return {"api": topic[1]}
        return {"api": home_of(page.url)} if _is_the_forum(page) else None

    def locate(self, page: Page) -> Locator | None:
        is_embedded = "DiscourseEmbed" in page.html
        if is_embedded and (number := script_value(page.html, "topicId")).isdecimal():
            return {"topic": number}
        if topic := _linked_topic(page):
            return {"topic": topic[2]}
        stated = script_value(page.html, "discourseEmbedUrl")
        return {"url": stated or page.canonical or page.url} if is_embedded else None

    def batches(self, locator: Locator, page: Page | None) -> Iterator[Batch]:
        topic = self._topic(locator)
        stream = self._get(f"t/{topic}.json")["post_stream"]
        posts = {post["id"]: post for post in stream["posts"]}
        yield Batch(_comments(stream["posts"], posts))
        for ids in in_batches([i for i in stream["stream"] if i not in posts], POSTS_A_REQUEST):
            more = self._posts(topic, ids)
            posts |= {post["id"]: post for post in more}
            yield Batch(_comments(more, posts))
        yield Batch([], len(stream["stream"]) - sum(not _is_reply(p) for p in posts.values()))

    def look_up(self, comment_id: str, locator: Locator) -> Comment | None:
        posts = self._posts(self._topic(locator), [int(comment_id)])
        return next((comment_of(post) for post in posts if str(post["id"]) == comment_id), None)

    def _posts(self, topic: int, ids: list[int]) -> list[dict[str, Any]]:
        query = urlencode([("post_ids[]", post_id) for post_id in ids])
        return self._get(f"t/{topic}/posts.json?{query}")["post_stream"]["posts"]

    def _get(self, path: str) -> Any:
        key = self.settings["key"]
        headers = {"Api-Key": key, "Api-Username": self.settings["user"]} if key else {}
        reply, found = self.call(f"{self.api}/{path}", signed=bool(key), headers=headers)
        if not reply.ok:
            raise self.refusal(reply, found.get("error_type") or found.get("errors"))
        return found

    def _topic(self, locator: Locator) -> int:
        if "topic" in locator:
            return int(locator["topic"])
        # /embed/comments needs no key, but it creates a topic that is missing.
        if not self.settings["key"]:
            message = "This page names its topic by address, and looking that up needs an API key."
            raise Problem(Cause.CREDENTIALS, message)
        query = urlencode({"embed_url": locator["url"]})
        return int(self._get(f"embed/info.json?{query}")["topic_id"])


def comment_of(post: dict[str, Any], parent: int | None = None) -> Comment:
    status = Status.HELD if post.get("hidden") else Status.VISIBLE
    if post.get("deleted_at") or post.get("user_deleted"):
        status = Status.REMOVED
    likes = (a.get("count", 0) for a in post.get("actions_summary") or () if a["id"] == LIKE)
    return Comment.fetched(
        id=post["id"],
        parent=parent,
        author=post.get("user_id") or post["username"],
        name=post["username"],
        # Other posts show a notice in place of their words.
        text=plain_text(post["cooked"]) if status == Status.VISIBLE else "",
        status=status,
        posted=post["created_at"],
        edited=post.get("updated_at") if post.get("version", 1) > 1 else None,
        up=sum(likes),
    )


def _comments(batch: list[dict[str, Any]], posts: dict[int, dict[str, Any]]) -> list[Comment]:
    """A reply names its parent by its number in the topic."""
    ids = {post["post_number"]: post["id"] for post in posts.values() if _is_reply(post)}
    return [comment_of(p, ids.get(p.get("reply_to_post_number"))) for p in batch if _is_reply(p)]


def _is_reply(post: dict[str, Any]) -> bool:
    return post["post_number"] > 1 and post["post_type"] == ORDINARY


def _is_the_forum(page: Page) -> bool:
    return page.meta.get("generator", "").startswith("Discourse")


def _linked_topic(page: Page) -> re.Match[str] | None:
    if _is_the_forum(page):
        return TOPIC.match(page.url)
    links = page.tree.xpath(LINKS_IN_COMMENTS) if "discourse" in page.html else ()
    return next(filter(None, (TOPIC.match(link.get("href")) for link in links)), None)
