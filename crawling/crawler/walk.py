"""Goes through a crawl's frontier, a page at a step."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor
from datetime import datetime
from functools import partial
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from crawling.addresses import site_of
from crawling.crawler import crawls, frontier, watching
from crawling.crawler.articles import Extraction, Taken, article_on, take_article
from crawling.crawler.faults import faults_as_problems
from crawling.fetching import hosts
from crawling.fetching.reader import Fetched, Reader
from crawling.models import Crawl, Link, Source
from crawling.pages.links import links_within
from crawling.platforms.registry import platform_for
from crawling.problems import Cause, Problem, Wait

PAGES_WITH_HELPERS = 3


class _Unstored(NamedTuple):
    link: Link
    fetched: Fetched
    extraction: Extraction | None


class Walk:
    def __init__(self, source: Source, reader: Reader, helpers: Executor | None) -> None:
        """With helpers, a page is stored a few steps after it is fetched."""
        self._source, self._reader, self._helpers = source, reader, helpers
        self._unstored: deque[_Unstored] = deque()

    def step(self) -> datetime:
        """Returns when there is more to do."""
        crawl = crawls.current(self._source)
        if crawl is None:
            return self._source.next_crawl_at or timezone.now()
        link = frontier.next_link(crawl, besides=[page.link.pk for page in self._unstored])
        is_spent = crawl.pages + len(self._unstored) >= self._source.page_budget
        if link is None or is_spent or hosts.keeps_failing(self._source.address):
            if not self._unstored:
                crawls.finish(crawl, link)
            return self._store_all_but(0, crawl)
        # A feed or sitemap on another host is not worth holding the whole site up for.
        if site_of(link.url) != self._reader.site and (pause := hosts.pause_of(link.url)):
            crawls.record_failure(crawl, link, pause)
            return timezone.now()
        if (ready_at := hosts.ready_at(link.url)) <= timezone.now():
            frontier.count_attempt(link)
            ready_at = self._attempt(crawl, link, partial(self._fetch, crawl, link))
        # A page that may have killed the last attempt must not take others with it again.
        goes_ahead = self._helpers and link.attempts == 1 and ready_at <= timezone.now()
        return max(ready_at, self._store_all_but(PAGES_WITH_HELPERS if goes_ahead else 0, crawl))

    def _store_all_but(self, count: int, crawl: Crawl) -> datetime:
        again_at = timezone.now()
        while len(self._unstored) > count:
            page = self._unstored.popleft()
            again_at = self._attempt(crawl, page.link, partial(self._store, crawl, *page))
        return again_at

    def _attempt(self, crawl: Crawl, link: Link, work: Callable[[], None]) -> datetime:
        try:
            with faults_as_problems(self._source, link.url):
                work()
        except Wait as wait:
            link.attempts -= wait.cause != Cause.ROBOTS
            link.save(update_fields=["attempts"])
            return wait.until
        except Problem as problem:
            if not problem.may_pass or link.attempts >= frontier.MOST_ATTEMPTS:
                crawls.record_failure(crawl, link, problem)
            elif hosts.keeps_failing(link.url):
                crawls.note(crawl, link.url, problem)
        return timezone.now()

    def _fetch(self, crawl: Crawl, link: Link) -> None:
        if link.attempts > frontier.MOST_ATTEMPTS:
            raise Problem(Cause.FAULT, "Reading it stopped the worker each time.")
        if link.kind == Link.Kind.LIST:
            entries, validators = self._reader.read_list(link.url, link.validators)
            frontier.add_entries(link, entries)
            crawls.record_success(crawl, link, validators)
            return
        fetched, extraction = self._reader.read(link.url, link.validators), None
        if self._helpers and fetched.page:
            extraction = self._helpers.submit(article_on, fetched.page, self._source)
        self._unstored.append(_Unstored(link, fetched, extraction))

    def _store(
        self, crawl: Crawl, link: Link, fetched: Fetched, extraction: Extraction | None
    ) -> None:
        taken = take_article(fetched, self._source, self._reader, extraction)
        if not fetched.is_unchanged:
            link.kind = _kind_of(fetched, taken)
        with transaction.atomic():
            if fetched.page:
                # Also those beyond this crawl's depth, which a deeper one would not otherwise see.
                urls = links_within(fetched.page, self._reader.site)
                urls = [url for url in urls if not (taken and _continues(url, taken.page.url))]
                frontier.add_links(self._source, urls, link.depth + 1)
            if taken:
                frontier.mark_read(self._source, taken.addresses, link.depth, timezone.now())
                crawl.new_articles += taken.is_new
            elif fetched.page:
                crawls.check_layout(crawl, link, bool(urls))
            crawls.record_success(crawl, link, fetched.validators)
        platform = platform_for(self._source, self._reader)
        if taken and (platform is None or platform.reads_the_page):
            watching.refresh(taken.watch, platform, taken.page)


def _continues(url: str, article_url: str) -> bool:
    """True of an article's further pages of comments, its print view and the like."""
    return url.startswith(tuple(article_url.rstrip("/") + mark for mark in "/?&"))


def _kind_of(fetched: Fetched, taken: Taken | None) -> Link.Kind:
    if taken:
        return Link.Kind.ARTICLE
    return Link.Kind.LISTING if fetched.page else Link.Kind.OTHER
