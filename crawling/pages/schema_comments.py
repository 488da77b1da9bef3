"""Comments marked up with schema.org, as microdata or JSON-LD."""

from collections.abc import Iterator
from typing import Any

from bs4 import BeautifulSoup, Tag

from crawling.markup import plain_text
from crawling.pages.json_ld import Node, nodes_in, types_of
from crawling.pages.page import Page
from crawling.pages.selected_comments import (
    count_of,
    detached,
    short_id,
    time_of,
    value_of,
    with_text,
)

COMMENT_TYPES = {"Comment", "UserComments"}
# The second names are those of the older type, UserComments.
TEXT = ("text", "commentText", "description")
AUTHOR = ("author", "creator")
TIME = ("dateCreated", "datePublished", "commentTime")
DEEPEST_NESTING = 100


def comments_on(page: Page, soup: BeautifulSoup) -> list[dict[str, Any]]:
    marked = soup.select("[itemtype$='schema.org/Comment'], [itemtype$='schema.org/UserComments']")
    in_microdata = with_text([_from_microdata(*comment) for comment in detached(marked)])
    named = {str(node["@id"]): node for node in page.json_ld if "@id" in node}
    in_json_ld = with_text(list(_from_json_ld(page.json_ld, None, named, 0)))
    return max(in_microdata, in_json_ld, key=len)


def stated_count(page: Page, soup: BeautifulSoup) -> int | None:
    """The article's own. A page may also state the counts of the articles that it links to."""
    counts = [node["commentCount"] for node in page.json_ld if "commentCount" in node]
    counts = counts or list(soup.select("[itemprop=commentCount]", limit=2))
    return count_of(counts[0]) if len(counts) == 1 else None


def _from_microdata(element: Tag, record: dict[str, Any]) -> dict[str, Any]:
    def part(*names: str) -> Tag | None:
        return next(filter(None, (element.find(itemprop=name) for name in names)), None)

    if parent := part("parentItem"):
        stated = parent.extract().get("href") or parent.get("itemid") or parent.get("content")
        record["parent"] = short_id(str(stated)) if "#" in str(stated) else record["parent"]
    author, text = part(*AUTHOR), part(*TEXT)
    link = next((a for a in element.find_all(itemprop="url") if "#" in str(a.get("href"))), None)
    record |= {
        "id": record["id"] or (short_id(str(link["href"])) if link else ""),
        "name": value_of(author and (author.find(itemprop="name") or author)),
        "text": str(text.get("content") or plain_text(text.decode_contents())) if text else "",
        "posted": time_of(part(*TIME)),
        "up": count_of(part("upvoteCount")),
        "down": count_of(part("downvoteCount")),
    }
    return record


def _from_json_ld(
    nodes: list[Node], enclosing: dict[str, Any] | None, named: dict[str, Node], depth: int
) -> Iterator[dict[str, Any]]:
    for node in nodes if depth < DEEPEST_NESTING else ():
        record = None
        if types_of(node) & COMMENT_TYPES:
            record = _record(node, enclosing, named)
            yield record
        yield from _from_json_ld(nodes_in(node.get("comment")), record, named, depth + 1)


def _record(node: Node, enclosing: Any, named: dict[str, Node]) -> dict[str, Any]:
    def part(*names: str) -> Any:
        return next((node[name] for name in names if node.get(name)), "")

    author = part(*AUTHOR)
    for person in nodes_in(author)[:1]:
        author = (named.get(str(person.get("@id")), {}) | person).get("name", "")
    parent = part("parentItem")
    for item in nodes_in(parent)[:1]:
        parent = item.get("@id") or item.get("url") or ""
    is_article = (
        parent and not types_of(named.get(str(parent), {"@type": "Comment"})) & COMMENT_TYPES
    )
    url = str(part("url"))
    return {
        "id": short_id(str(part("@id", "identifier") or (url if "#" in url else ""))),
        "parent": short_id(str(parent)) if parent and not is_article else enclosing,
        "name": author if isinstance(author, str) else "",
        "text": plain_text(str(part(*TEXT)), typed=True),
        "posted": time_of(str(part(*TIME))),
        "up": count_of(node.get("upvoteCount")),
        "down": count_of(node.get("downvoteCount")),
    }
