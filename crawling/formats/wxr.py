"""WordPress's export, WXR."""

import html
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from crawling.formats.reading import BadLine, Input, Item, thread_or_bad_line
from crawling.formats.xml_records import records_in, text_of
from crawling.markup import plain_text
from crawling.threads import Status

STATUSES = {
    "1": Status.VISIBLE,
    "spam": Status.SPAM,
    "trash": Status.REMOVED,
    "post-trashed": Status.REMOVED,
}
MEDIA_SHORTCODE = re.compile(r"\[/?(audio|caption|embed|gallery|playlist|video)\b[^\[\]]*\]")


def recognises(file: Input) -> bool:
    return file.head().startswith("<") and "wordpress.org/export/" in file.head()


def read(file: Input) -> Iterator[Item]:
    for item in records_in(file, depth=2):
        if isinstance(item, BadLine):
            yield item
        elif item.tag == "item" and _is_public(item):
            comments = [_comment(entry) for entry in item.iterfind("comment") if _is_typed(entry)]
            if comments or text_of(item, "post_type") == "post":
                place = f"post {text_of(item, 'post_id')}"
                yield thread_or_bad_line(file.path, place, _article(item) | {"comments": comments})


def author_key(user_id: object, name: str) -> str:
    """The same from an export as from the API, which gives a guest's name and nothing more."""
    return f"user {user_id}" if str(user_id) not in ("", "0") else name and f"guest {name}"


def _is_public(item: Element) -> bool:
    return text_of(item, "status") == "publish" and not text_of(item, "post_password")


def _is_typed(entry: Element) -> bool:
    """Pingbacks, trackbacks and plug-ins' notes are entries too."""
    return text_of(entry, "comment_type") in ("", "comment")


def _article(item: Element) -> dict[str, Any]:
    tags = item.iterfind("category[@domain='post_tag']")
    return {
        "url": text_of(item, "link"),
        "title": plain_text(text_of(item, "title")),
        "text": plain_text(MEDIA_SHORTCODE.sub("", text_of(item, "encoded")), typed=True),
        "published": _time(item, "post_date"),
        "keywords": [html.unescape(tag.text.strip()) for tag in tags if tag.text],
    }


def _comment(entry: Element) -> dict[str, Any]:
    name = html.unescape(text_of(entry, "comment_author"))
    return {
        "id": text_of(entry, "comment_id"),
        "parent": text_of(entry, "comment_parent"),
        "author": author_key(text_of(entry, "comment_user_id"), name),
        "name": name,
        "text": plain_text(text_of(entry, "comment_content"), typed=True),
        "status": STATUSES.get(text_of(entry, "comment_approved"), Status.HELD),
        "posted": _time(entry, "comment_date"),
    }


def _time(element: Element, name: str) -> str | None:
    """WordPress writes zeros for a time that it does not have."""
    stated = (text_of(element, f"{name}_gmt"), text_of(element, name))
    return next((time for time in stated if time and not time.startswith("0000")), None)
