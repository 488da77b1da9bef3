"""Looks a site over before anything is saved."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from crawling.addresses import article_key, home_of, resolve, site_of
from crawling.crawler.articles import article_on
from crawling.fetching import hosts
from crawling.fetching.reader import Reader
from crawling.fetching.visitor import Visitor
from crawling.models import Source
from crawling.pages.kinds import address_weight
from crawling.pages.links import feeds_of, links_within
from crawling.pages.lists import Entry
from crawling.pages.page import Page
from crawling.platforms.listing import list_comments
from crawling.platforms.registry import PLATFORMS, detect_platform, platform_for
from crawling.problems import Problem
from crawling.threads import Comment, Thread

SECONDS = 40
ARTICLES_SHOWN = 3
COMMENTS_SHOWN = 3
PAGES_TRIED = 8
MOST_FEEDS = 5
MOST_SITEMAPS = 20


@dataclass
class Preview:
    article: Thread
    comments: list[Comment] = field(default_factory=list)
    stated: int | None = None
    problem: str = ""


@dataclass
class Survey:
    site_name: str = ""
    platform: str = ""
    previews: list[Preview] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def survey(source: Source, *, delay: float, with_previews: bool = True) -> Survey:
    """Fills in what the source leaves blank, unsaved. Raises Problem if it cannot be read."""
    found = Survey()
    hosts.start_afresh(source.address)
    with Visitor(delay, time_limit=SECONDS if with_previews else None) as visitor:
        first = Reader(visitor, "", render=source.render).page_at(source.address)
        if site_of(first.url) != site_of(source.address):
            source.address = first.url
        reader = Reader(visitor, source.address, render=source.render)
        pages = [first]
        if article_key(first.url) != article_key(home_of(first.url)):
            with suppress(Problem):
                pages.append(reader.page_at(home_of(first.url)))
        found.site_name = first.meta.get("og:site_name", "")
        source.lists = source.lists or "\n".join(_lists_of(pages, reader))
        if not with_previews:
            return found
        shown = list(islice(_articles(pages, source, reader, found), ARTICLES_SHOWN))
        for page, _ in shown:
            if not source.platform and (detected := detect_platform(page)):
                source.platform, source.platform_settings = detected
        found.platform = PLATFORMS[source.platform].label if source.platform in PLATFORMS else ""
        found.previews = [_preview(page, article, source, reader) for page, article in shown]
    source.language = source.language or _language_of([article for _, article in shown])
    return found


def _lists_of(pages: list[Page], reader: Reader) -> list[str]:
    home = home_of(pages[0].url)
    feeds = list(dict.fromkeys(url for page in pages for url in feeds_of(page)))[:MOST_FEEDS]
    named = (resolve(home, url) for url in reader.visitor.robots_of(home).sitemaps)
    sitemaps = list(filter(None, named))[:MOST_SITEMAPS]
    if not sitemaps:
        with suppress(Problem):
            reader.read_list(f"{home}sitemap.xml")
            sitemaps = [f"{home}sitemap.xml"]
    return [*feeds, *sitemaps]


def _articles(
    pages: list[Page], source: Source, reader: Reader, found: Survey
) -> Iterator[tuple[Page, Thread]]:
    at_hand = {article_key(page.url): page for page in pages}
    tried: set[str] = set()
    for url in _candidates(pages, source, reader):
        if len(tried) >= PAGES_TRIED + len(pages):
            return
        if article_key(url) in tried:
            continue
        tried.add(article_key(url))
        try:
            page = at_hand.get(article_key(url)) or reader.page_at(url)
        except Problem as problem:
            found.problems += {str(problem)}.difference(found.problems)
            continue
        if article := article_on(page, source):
            yield page, article


def _candidates(pages: list[Page], source: Source, reader: Reader) -> Iterator[str]:
    yield pages[0].url
    links = [url for page in pages for url in links_within(page, reader.site)]
    likely = [url for url in links if address_weight(url) > 0]
    yield from likely[: PAGES_TRIED // 2]
    for url in source.lists.split()[:2]:
        with suppress(Problem):
            entries: list[Entry] = reader.read_list(url)[0]
            if entries and entries[0].is_list:
                entries = reader.read_list(entries[0].url)[0]
            yield from [entry.url for entry in entries if not entry.is_list][:ARTICLES_SHOWN]
    yield from sorted(links, key=address_weight, reverse=True)


def _preview(page: Page, article: Thread, source: Source, reader: Reader) -> Preview:
    platform = platform_for(source, reader)
    if platform is None or (locator := platform.locate(page)) is None:
        return Preview(article)
    listing = list_comments(platform, locator, page, enough=COMMENTS_SHOWN)
    visible = [comment for comment in listing.comments.values() if comment.is_visible]
    return Preview(article, visible[:COMMENTS_SHOWN], listing.stated, str(listing.problem or ""))


def _language_of(articles: list[Thread]) -> str:
    """From the words, as many sites leave their template's `lang="en"`. Blank if they are mixed."""
    import py3langid

    codes = {py3langid.classify(article.text[:2000])[0] for article in articles}
    return code if len(codes) == 1 and len(code := codes.pop()) == 2 else ""
