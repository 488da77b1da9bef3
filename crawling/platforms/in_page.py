"""Comments that are part of the article's page."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from bs4 import BeautifulSoup

from core.hashing import digest
from crawling.addresses import article_key
from crawling.pages import schema_comments, selected_comments
from crawling.pages.page import Page
from crawling.platforms.base import Batch, Locator, Option, Platform
from crawling.problems import Cause, Problem
from crawling.threads import Comment

# The markup that WordPress themes write, and that many other sites have copied.
BLOG_SELECTORS = {
    "comment": "li.comment, div.comment",
    "text": ".comment-content, .comment-text, .wp-block-comment-content",
    "name": ".fn, .comment-author, .wp-block-comment-author-name",
    "posted": "time",
}
# Both ways, since some sites open on the last page.
NEXT_PAGE = (
    ":is([class*=comment], [id*=comment]):not(body) a:is([rel~=next], [rel~=prev], .next, .prev)"
    "[href*=page], #comments a[rel~=next]"
)


class InPage(Platform):
    name = "page"
    label = "Comments in the page"
    reads_the_page = True
    options = (
        Option("comment", "A comment", "A CSS selector. Leave blank for schema.org.", "selector"),
        Option("text", "Its text", "This and the next three are looked for within it.", "selector"),
        Option("name", "Its author", kind="selector"),
        Option("posted", "Its time", kind="selector"),
        Option("up", "Its likes", kind="selector"),
        Option("next", "The link to more comments", kind="selector"),
    )

    @staticmethod
    def detect(page: Page) -> dict[str, str] | None:
        if "omment" not in page.html:
            return None
        soup = BeautifulSoup(page.html, "lxml")
        if schema_comments.comments_on(page, soup) or schema_comments.stated_count(page, soup):
            return {}
        return BLOG_SELECTORS if selected_comments.comments_on(soup, BLOG_SELECTORS) else None

    def locate(self, page: Page) -> Locator:
        return {"url": page.url}

    def batches(self, locator: Locator, page: Page | None) -> Iterator[Batch]:
        page = page or self.reader.page_at(locator["url"])
        seen = {article_key(page.url)}
        waiting: list[str] = []
        uses: Counter[str] = Counter()
        while True:
            soup = BeautifulSoup(page.html, "lxml")
            if self.settings["comment"]:
                records = selected_comments.comments_on(soup, self.settings)
            else:
                records = schema_comments.comments_on(page, soup)
            if not records and len(seen) > 1:
                raise Problem(Cause.PARTIAL, "A further page of comments has none on it.")
            stated = schema_comments.stated_count(page, soup) if len(seen) == 1 else None
            yield Batch(_comments(records, uses), stated)
            links = soup.select(self.settings["next"] or NEXT_PAGE)
            for url in filter(None, [page.resolve(str(link.get("href", ""))) for link in links]):
                if article_key(url) not in seen:
                    seen.add(article_key(url))
                    waiting.append(url)
            if not waiting:
                return
            page = self.reader.page_at(waiting.pop(0))


def _comments(records: list[dict[str, Any]], uses: Counter[str]) -> list[Comment]:
    """A record's `parent` is an id, or the record that encloses it, which comes earlier."""
    for record in records:
        if not record.get("id"):
            # Not from the time, which may be shown as "2 hours ago".
            said = digest(f"{record['name']}\n{record['text']}")[:16]
            uses[said] += 1
            record["id"] = f"{said}-{uses[said]}"
        if isinstance(record.get("parent"), dict):
            record["parent"] = record["parent"]["id"]
    return [Comment.fetched(author=record["name"], **record) for record in records]
