"""Comments picked out of a page by CSS selectors."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

from bs4 import BeautifulSoup, Tag

from crawling.markup import plain_text
from crawling.spellings import DateOrder, count_in, time_in

ID_ATTRIBUTES = ("data-comment-id", "data-commentid", "data-id", "id", "itemid")
ID_PREFIX = re.compile(r"^(.*#)?((li|div)-)?(comment[-_]?(?=\d))?")
PARENT_ATTRIBUTES = ("data-parent-id", "data-parent")
TIME_ATTRIBUTES = ("datetime", "content", "title")


def comments_on(soup: BeautifulSoup, selectors: Mapping[str, str]) -> list[dict[str, Any]]:
    records = []
    for element, record in detached(soup.select(selectors["comment"])):
        name, posted, up, text = (
            element.select_one(selectors[part]) if selectors.get(part) else None
            for part in ("name", "posted", "up", "text")
        )
        record |= {"name": value_of(name), "posted": time_of(posted), "up": count_of(up)}
        if not selectors.get("text"):
            text = element
            for part in filter(None, (name, posted, up)):
                part.extract()
        record["text"] = plain_text(text.decode_contents()) if text else ""
        records.append(record)
    return with_text(records)


def detached(elements: list[Tag]) -> Iterator[tuple[Tag, dict[str, Any]]]:
    """Each comment without the replies nested in it, and a record with its id and parent."""
    records: dict[int, dict[str, Any]] = {}
    nested = []
    for element in elements:
        enclosing = next((records[id(tag)] for tag in element.parents if id(tag) in records), None)
        parent = _attribute(element, PARENT_ATTRIBUTES) or enclosing
        records[id(element)] = {
            "id": short_id(_attribute(element, ID_ATTRIBUTES)),
            "parent": parent,
        }
        nested += [element] if enclosing is not None else []
    for element in nested:
        element.extract()
    return ((element, records[id(element)]) for element in elements)


def with_text(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    for record in records:
        if isinstance(record["parent"], dict) and not record["parent"]["text"]:
            record["parent"] = record["parent"]["id"]
    return [record for record in records if record["text"]]


def short_id(stated: str) -> str:
    """`#comment-7` is 7, which is what the site's API and exports call it."""
    return ID_PREFIX.sub("", stated)[-200:]


def value_of(element: Tag | None) -> str:
    if element is None:
        return ""
    return " ".join((_attribute(element, ["content"]) or element.get_text(" ")).split())


def time_of(element: Tag | str | None) -> datetime | None:
    """None if it is relative or ambiguous."""
    spellings = [element] if isinstance(element, str) else []
    if isinstance(element, Tag):
        spellings = [*(_attribute(element, [name]) for name in TIME_ATTRIBUTES), value_of(element)]
    for spelling in filter(None, spellings):
        with suppress(ValueError):
            return time_in(spelling, DateOrder.UNKNOWN)
    return None


def count_of(element: Tag | object) -> int | None:
    shown = value_of(element) if isinstance(element, Tag) else str(element)
    with suppress(ValueError):
        if number := re.search(r"(?<![-\d])\d+([,.]\d{3})*(?![.,]?\d|[kK])", shown):
            return count_in(number[0])
    return None


def _attribute(element: Tag, names: Any) -> str:
    return next((str(element[name]).strip() for name in names if element.get(name)), "")
