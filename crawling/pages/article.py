"""An article's own words and facts, without its comments."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from datetime import UTC, datetime

from lxml.etree import XPath, strip_elements
from lxml.html import HtmlElement

from crawling.pages.page import Page
from crawling.threads import MAX_ARTICLE_LENGTH, MAX_KEY_LENGTH, Thread

# trafilatura drops comment areas by their usual names. These may have any name.
MARKED_COMMENTS = XPath(
    "(//@itemtype[contains(., 'schema.org/Comment') or contains(., '/UserComments')]/.."
    " | //@class[starts-with(., 'iicon-')]/..)[not(.//h1)]"
)
MOST_KEYWORDS = 30
# trafilatura drops these too, but only after it has searched and copied them several times.
FURNITURE = ("footer", "nav", "select", "style", "svg")


def read_article(page: Page, url: str, comment_selector: str = "") -> Thread:
    import trafilatura

    tree = _without_comments(page.tree, comment_selector)
    facts = trafilatura.extract_metadata(tree, page.url or None, extensive=False)
    strip_elements(tree, *FURNITURE, with_tail=False)
    text = trafilatura.extract(tree, include_comments=False, favor_precision=True) or ""
    title = (facts.title or "")[: 4 * MAX_KEY_LENGTH]
    paragraphs = [line.strip() for line in text.splitlines() if line.strip()]
    if paragraphs[:1] == [title]:
        del paragraphs[0]
    keywords = (word.strip() for tag in facts.tags or () for word in tag.split(","))
    return Thread(
        url=url,
        title=title,
        text="\n\n".join(paragraphs)[:MAX_ARTICLE_LENGTH],
        authors=tuple(filter(None, (facts.author or "").split("; "))),
        published=_published(page, facts.date),
        keywords=tuple(dict.fromkeys(filter(None, keywords)))[:MOST_KEYWORDS],
    )


def _without_comments(tree: HtmlElement, selector: str) -> HtmlElement:
    """A copy."""
    tree = deepcopy(tree)
    for comment in [*MARKED_COMMENTS(tree), *(_selected(tree, selector) if selector else ())]:
        if comment.getparent() is not None:
            comment.drop_tree()
    return tree


def _selected(tree: HtmlElement, selector: str) -> list[HtmlElement]:
    return tree.cssselect(selector, translator="html")


def _published(page: Page, day: str | None) -> datetime | None:
    """trafilatura finds the day. The page's own markup often has the time too."""
    for stated in filter(None, [*_stated_times(page), day]):
        with suppress(ValueError):
            moment = datetime.fromisoformat(stated.strip())
            if 1900 < moment.year <= datetime.now(UTC).year + 1:
                return moment
    return None


def _stated_times(page: Page) -> Iterator[str | None]:
    yield page.meta.get("article:published_time")
    for node in page.json_ld:
        if "headline" in node:
            yield str(node.get("datePublished", ""))
