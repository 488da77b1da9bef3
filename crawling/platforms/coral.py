"""Coral, v7 to v9, through its GraphQL API."""

import json
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from crawling.addresses import home_of
from crawling.markup import plain_text
from crawling.pages.page import Page
from crawling.platforms.base import Batch, Locator, Option, Platform, script_value
from crawling.problems import Cause, Problem
from crawling.threads import Comment, Status

SIGN = re.compile(r"""id=["']?coral_thread|Coral\.createStreamEmbed""")
EMBED_SCRIPT = re.compile(r"""["']([^"'\s]{0,200})/assets/js/embed\.js""")
STATUSES = {"NONE": Status.VISIBLE, "APPROVED": Status.VISIBLE, "REJECTED": Status.REMOVED}
FIELDS = """id body createdAt status deleted revision { id } author { id username } parent { id }
    tags { code } actionCounts { reaction { total } }"""
# `story` only reads, whereas `stream` would create a story that is missing.
STORY = """query($id: ID, $url: String) {
    story(id: $id, url: $url) { id isArchiving commentCounts { totalPublished } } }"""
COMMENTS = f"""query($id: ID!, $after: Cursor) {{
    comments(storyID: $id, first: 50, after: $after, orderBy: %s) {{
        nodes {{ {FIELDS} }} pageInfo {{ hasNextPage endCursor }} }} }}"""
COMMENT = f"query($id: ID!) {{ comment(id: $id) {{ {FIELDS} }} }}"
REFUSALS = {
    "RATE_LIMIT_EXCEEDED": (Cause.QUOTA, "Coral asks for fewer requests."),
    "RAW_QUERY_NOT_AUTHORIZED": (Cause.CREDENTIALS, "Coral needs the token of an ADMIN user."),
    "USER_NOT_ENTITLED": (Cause.CREDENTIALS, "Coral needs the token of an ADMIN user."),
    "TOKEN_INVALID": (Cause.CREDENTIALS, "Coral does not accept the token."),
}


class Coral(Platform):
    name = "coral"
    label = "Coral"
    options = (
        Option("api", "Coral address", "Such as https://coral.example.", "address", required=True),
        Option(
            "token",
            "Admin token",
            "The signedToken that coral-cli token:create gives an ADMIN user.",
            "secret",
            required=True,
        ),
    )

    @staticmethod
    def detect(page: Page) -> dict[str, str] | None:
        if not SIGN.search(page.html):
            return None
        script = EMBED_SCRIPT.search(page.html)
        root = page.resolve(script_value(page.html, "rootURL") or (script[1] if script else ""))
        return {"api": home_of(root).rstrip("/")} if root else {}

    def locate(self, page: Page) -> Locator:
        if story_id := script_value(page.html, "storyID"):
            return {"id": story_id}
        # Coral matches the address exactly, so it is taken as the page spells it.
        canonical = next((link.get("href") for link, _ in page.related("canonical")), None)
        stated = script_value(page.html, "storyURL") or canonical or ""
        return {"url": stated if "://" in stated else page.canonical or page.url}

    def batches(self, locator: Locator, page: Page | None) -> Iterator[Batch]:
        story = self.query(STORY, **locator)["story"]
        if story is None:
            raise Problem(Cause.MISSING, "Coral has no story with this article’s id or address.")
        if story["isArchiving"]:
            raise Problem(
                Cause.PARTIAL, "Coral is archiving this story, and lists nothing meanwhile."
            )
        stated = story["commentCounts"]["totalPublished"]
        cursor = None
        while True:
            found = self.query(COMMENTS % "CREATED_AT_ASC", id=story["id"], after=cursor)[
                "comments"
            ]
            yield Batch([comment_of(node) for node in found["nodes"]], stated)
            if not found["pageInfo"]["hasNextPage"]:
                return
            if len({node["createdAt"] for node in found["nodes"]}) < 2:
                yield from self._by_offset(story["id"])
                return
            # The cursor is a time, compared strictly: as given, it skips comments that share it.
            last = datetime.fromisoformat(found["pageInfo"]["endCursor"])
            earlier = (last - timedelta(milliseconds=1)).isoformat(timespec="milliseconds")
            cursor = earlier.replace("+00:00", "Z")

    def look_up(self, comment_id: str, locator: Locator) -> Comment:
        return comment_of(self.node(comment_id))

    def node(self, comment_id: str) -> dict[str, Any]:
        # Coral keeps even deleted comments, so one that is missing has not been removed.
        if node := self.query(COMMENT, id=comment_id)["comment"]:
            return node
        raise Problem(Cause.MISSING, "Coral does not know this comment. Is its story archived?")

    def _by_offset(self, story_id: str) -> Iterator[Batch]:
        """For a page's worth of comments with one time, as imports into Coral leave."""
        cursor = None
        while True:
            found = self.query(COMMENTS % "REPLIES_DESC", id=story_id, after=cursor)["comments"]
            yield Batch([comment_of(node) for node in found["nodes"]])
            if not found["pageInfo"]["hasNextPage"]:
                return
            cursor = str(found["pageInfo"]["endCursor"])

    def query(self, query: str, **variables: object) -> dict[str, Any]:
        reply, found = self.call(
            f"{self.api}/api/graphql",
            method="POST",
            headers={
                "Authorization": f"Bearer {self.settings['token']}",
                "Content-Type": "application/json",
            },
            body=json.dumps({"query": query, "variables": variables}).encode(),
        )
        error = found.get("error") or next(iter(found.get("errors") or ()), None)
        if error is None and reply.ok:
            return found["data"]
        code = error and (error.get("extensions") or error).get("code")
        if code in REFUSALS:
            raise Problem(*REFUSALS[code])
        raise self.refusal(reply, code or (error and error.get("message")))


def comment_of(node: dict[str, Any]) -> Comment:
    author = node.get("author") or {}
    status = Status.REMOVED if node.get("deleted") else STATUSES.get(node["status"], Status.HELD)
    return Comment.fetched(
        id=node["id"],
        parent=(node.get("parent") or {}).get("id"),
        author=author.get("id"),
        name=author.get("username"),
        text=plain_text(node["body"] or "", typed=True),
        status=status,
        posted=node["createdAt"],
        up=node["actionCounts"]["reaction"]["total"],
        pick=any(tag["code"] == "FEATURED" for tag in node["tags"]),
    )
