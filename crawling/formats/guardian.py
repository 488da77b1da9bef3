"""Replies of the Guardian's Discussion API, saved or live."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from crawling.formats.reading import BadLine, Input, Item, thread_or_bad_line
from crawling.markup import plain_text
from crawling.threads import Comment, Status

MAX_LENGTH = 100_000_000


def recognises(file: Input) -> bool:
    head = file.head()
    keys = ('"isoDateTime"', '"isClosedForComments"', '"statusCode"')
    return head.startswith(("{", "[")) and any(key in head for key in keys) and '"url"' not in head


def read(file: Input) -> Iterator[Item]:
    """One reply, a list of them, or one after another."""
    text, at, number = file.whole_text(MAX_LENGTH).strip(), 0, 0
    decoder = json.JSONDecoder(strict=False)
    while at < len(text):
        try:
            found, at = decoder.raw_decode(text, at)
        except (json.JSONDecodeError, RecursionError) as error:
            cause = f"it is not JSON ({getattr(error, 'msg', 'it is nested too deeply')})"
            yield BadLine(file.path, f"line {getattr(error, 'lineno', 1)}", cause)
            return
        while at < len(text) and text[at].isspace():
            at += 1
        for reply in found if isinstance(found, list) else [found]:
            number += 1
            yield _thread_in(file, f"reply {number}", reply)


def comments_in(records: Iterable[dict[str, Any]]) -> list[Comment]:
    """Each comment, and the flat list of replies that a threaded page hangs under it."""
    comments = []
    for record in records:
        comments.append(_comment(record, None))
        comments += (_comment(reply, record["id"]) for reply in record.get("responses") or ())
    return comments


def _thread_in(file: Input, place: str, reply: Any) -> Item:
    try:
        if reply.get("status") == "error":
            return BadLine(file.path, place, f"it is an error message: {reply.get('message')}")
        alone = reply.get("comment") or (reply if "body" in reply else None)
        discussion = (alone or reply)["discussion"]
        comments = comments_in([alone] if alone else discussion["comments"])
        record = {"url": discussion["webUrl"], "title": discussion.get("title")}
    except (LookupError, TypeError, ValueError, AttributeError):
        return BadLine(file.path, place, "it is not a discussion as the Guardian's API gives it")
    unique = {comment.id: comment for comment in comments}
    return thread_or_bad_line(file.path, place, record | {"comments": list(unique.values())})


def _comment(record: dict[str, Any], ancestor: int | None) -> Comment:
    status = {"visible": Status.VISIBLE, "blocked": Status.REMOVED}.get(
        record["status"].strip().lower(), Status.HELD
    )
    profile = record.get("userProfile") or {}
    return Comment.fetched(
        id=record["id"],
        parent=(record.get("responseTo") or {}).get("commentId", ancestor),
        author=profile.get("userId"),
        name=profile.get("displayName"),
        # A blocked comment's body is the moderators' notice.
        text="" if status == Status.REMOVED else plain_text(record["body"]),
        status=status,
        posted=record.get("isoDateTime"),
        up=record.get("numRecommends"),
        pick=bool(record.get("isHighlighted")) and status == Status.VISIBLE,
    )
