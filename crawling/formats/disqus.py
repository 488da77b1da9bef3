"""Disqus's XML export."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from core.hashing import digest
from core.output import counted
from crawling.formats.reading import BadLine, Input, Item, thread_or_bad_line
from crawling.formats.spool import Spool
from crawling.formats.tables.articles import address_for
from crawling.formats.xml_records import records_in, text_of
from crawling.markup import plain_text
from crawling.threads import Status

ID = "{http://disqus.com/disqus-internals}id"


def recognises(file: Input) -> bool:
    return file.head().startswith("<") and "<disqus" in file.head()


def read(file: Input) -> Iterator[Item]:
    threads: dict[str, dict[str, Any] | None] = {}
    by_own_id: dict[str, dict[str, Any] | None] = {}
    with Spool() as posts:
        for record in records_in(file, depth=1):
            if isinstance(record, BadLine):
                yield record
            elif record.tag == "thread":
                threads[record.get(ID, "")] = by_own_id[text_of(record, "id")] = _article(record)
            elif record.tag == "post":
                posts.add(_reference(record.find("thread")), _comment(record))
        for name, comments in posts.groups():
            # Posts outlive their thread's record, and some threads have no link.
            article = threads.get(name, by_own_id.get(name, {})) if name else {}
            if article is not None:
                url = article.get("url") or address_for(f"disqus-{name}", file.choices)
                place = f"thread {name} ({counted(len(comments), 'post')})"
                unique = list({comment["id"]: comment for comment in comments}.values())
                yield thread_or_bad_line(
                    file.path, place, article | {"url": url, "comments": unique}
                )


def author_key(username: str | None, name: str | None) -> str:
    return f"user {username}" if username else f"guest {name}" if name else ""


def status_of(is_deleted: bool | None, is_spam: bool | None, is_approved: bool) -> Status:
    if is_deleted:
        return Status.REMOVED
    return Status.SPAM if is_spam else Status.VISIBLE if is_approved else Status.HELD


def _article(thread: Element) -> dict[str, Any] | None:
    if _is_set(thread, "isDeleted"):
        return None
    return {
        "url": text_of(thread, "link"),
        "title": text_of(thread, "title"),
        "published": text_of(thread, "createdAt"),
    }


def _comment(post: Element) -> dict[str, Any]:
    name, posted = text_of(post, "author/name"), text_of(post, "createdAt")
    is_approved = text_of(post, "isApproved").lower() != "false"
    return {
        "id": post.get(ID) or text_of(post, "id") or digest(f"{name}\n{posted}"),
        "parent": _reference(post.find("parent")),
        "author": author_key(text_of(post, "author/username"), name),
        "name": name,
        "text": plain_text(text_of(post, "message")),
        "status": status_of(_is_set(post, "isDeleted"), _is_set(post, "isSpam"), is_approved),
        "posted": posted,
    }


def _reference(element: Element | None) -> str:
    return "" if element is None else element.get(ID) or (element.text or "").strip()


def _is_set(element: Element, flag: str) -> bool:
    return text_of(element, flag).lower() in ("true", "1")
