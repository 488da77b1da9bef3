"""Does a source's next piece of work: a page of its crawl, a thread that is due, or both."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from django.db import DatabaseError, transaction
from django.utils import timezone

from crawling.addresses import site_of
from crawling.crawler import crawls, frontier, watching
from crawling.crawler.articles import Taken, take_article
from crawling.fetching import hosts
from crawling.fetching.reader import Fetched, Reader
from crawling.fetching.visitor import Visitor
from crawling.models import Crawl, Link, Source, Watch
from crawling.pages.links import links_within
from crawling.platforms.registry import platform_for
from crawling.problems import Cause, Problem, Wait

logger = logging.getLogger(__name__)

PAGE_READ_EVERY = timedelta(minutes=30)
ASK_FOR_THREADS_EVERY = timedelta(seconds=0.4)
IDLE = timedelta(days=1)


class Crawler:
    def __init__(self, source: Source, visitor: Visitor) -> None:
        self.source = source
        self._reader = Reader(visitor, source.address, render=source.render)
        self._threads_first = True
        self._threads_due_at = self._threads_asked_at = timezone.now()

    def step(self) -> datetime:
        """Returns when there is more to do."""
        self._threads_first = not self._threads_first
        # In turns, or on one host the first would take every request that the delay allows.
        steps = [self.crawl_step, self._thread_step_unless_idle][
            :: -1 if self._threads_first else 1
        ]
        return min(step() for step in steps)

    def _thread_step_unless_idle(self) -> datetime:
        """A page that is read meanwhile may bring a thread that is due, so it asks again soon."""
        ask_again_at = min(self._threads_due_at, self._threads_asked_at + ASK_FOR_THREADS_EVERY)
        if timezone.now() < ask_again_at:
            return ask_again_at
        self._threads_due_at, self._threads_asked_at = self.thread_step(), timezone.now()
        return self._threads_due_at

    def crawl_step(self) -> datetime:
        crawl = crawls.current(self.source)
        if crawl is None:
            return self.source.next_crawl_at or timezone.now()
        link = frontier.next_link(crawl)
        is_down = hosts.keeps_failing(self.source.address)
        if link is None or crawl.pages >= self.source.page_budget or is_down:
            crawls.finish(crawl, link)
            return timezone.now()
        # A feed or sitemap on another host is not worth holding the whole site up for.
        if site_of(link.url) != self._reader.site and (pause := hosts.pause_of(link.url)):
            crawls.record_failure(crawl, link, pause)
            return timezone.now()
        if (ready_at := hosts.ready_at(link.url)) > timezone.now():
            return ready_at
        frontier.count_attempt(link)
        try:
            with _faults_as_problems(self.source, link.url):
                if link.attempts > frontier.MOST_ATTEMPTS:
                    raise Problem(Cause.FAULT, "Reading it stopped the worker each time.")
                self._visit(crawl, link)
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

    def thread_step(self) -> datetime:
        now = timezone.now()
        watches = self.source.watches.select_related("article").defer("article__text")
        # The latest due first: young threads come due often, and so overtake a backlog.
        watch = watches.filter(due_at__lte=now).order_by("-due_at").first()
        if watch is None:
            next_due = watches.order_by("due_at").values_list("due_at", flat=True).first()
            return next_due or now + IDLE
        platform = platform_for(self.source, self._reader)
        reads_the_page = platform is not None and platform.reads_the_page
        is_stale = not watch.page_read_at or now - watch.page_read_at > PAGE_READ_EVERY
        needed = [watch.url] * (is_stale or reads_the_page) + [platform.api if platform else ""]
        if (
            ready_at := max(map(hosts.ready_at, filter(None, needed)), default=now)
        ) > timezone.now():
            return ready_at
        # Put off beforehand, in case this thread kills the worker.
        Watch.objects.filter(pk=watch.pk).update(due_at=now + watching.SOONEST)
        try:
            with _faults_as_problems(self.source, watch.url):
                taken = None
                if is_stale and reads_the_page:
                    taken = self._read_again(watch, conditional=False)
                elif is_stale:
                    # The comments may be there to read though the page is not.
                    with suppress(Problem):
                        taken = self._read_again(watch, conditional=watch.locator is not None)
                if taken and taken.watch.pk != watch.pk:
                    watching.settle(watch, None)
                platform = platform_for(self.source, self._reader)
                watching.refresh(
                    taken.watch if taken else watch, platform, taken.page if taken else None
                )
        except Problem as problem:
            watching.settle(watch, problem)
        return timezone.now()

    def _read_again(self, watch: Watch, *, conditional: bool) -> Taken | None:
        fetched = self._reader.read(watch.url, watch.validators if conditional else None)
        Watch.objects.filter(pk=watch.pk).update(page_read_at=timezone.now())
        return take_article(fetched, self.source, self._reader)

    def _visit(self, crawl: Crawl, link: Link) -> None:
        if link.kind == Link.Kind.LIST:
            entries, validators = self._reader.read_list(link.url, link.validators)
            frontier.add_entries(link, entries)
            crawls.record_success(crawl, link, validators)
            return
        fetched = self._reader.read(link.url, link.validators)
        taken = take_article(fetched, self.source, self._reader)
        if not fetched.is_unchanged:
            link.kind = _kind_of(fetched, taken)
        with transaction.atomic():
            if fetched.page:
                # Also those beyond this crawl's depth, which a deeper one would not otherwise see.
                urls = links_within(fetched.page, self._reader.site)
                urls = [url for url in urls if not (taken and _continues(url, taken.page.url))]
                frontier.add_links(self.source, urls, link.depth + 1)
            if taken:
                frontier.mark_read(self.source, taken.addresses, link.depth, timezone.now())
                crawl.new_articles += taken.is_new
            elif fetched.page:
                crawls.check_layout(crawl, link, bool(urls))
            crawls.record_success(crawl, link, fetched.validators)
        platform = platform_for(self.source, self._reader)
        if taken and (platform is None or platform.reads_the_page):
            watching.refresh(taken.watch, platform, taken.page)


def _continues(url: str, article_url: str) -> bool:
    """True of an article's further pages of comments, its print view and the like."""
    return url.startswith(tuple(article_url.rstrip("/") + mark for mark in "/?&"))


def _kind_of(fetched: Fetched, taken: Taken | None) -> Link.Kind:
    if taken:
        return Link.Kind.ARTICLE
    return Link.Kind.LISTING if fetched.page else Link.Kind.OTHER


@contextmanager
def _faults_as_problems(source: Source, url: str) -> Iterator[None]:
    """One page that trips a parser must not stop the rest of its site."""
    try:
        yield
    except (Problem, DatabaseError):
        raise
    except Exception as error:
        logger.exception("%s: %s could not be read.", source, url)
        message = f"IICON failed on it ({type(error).__name__}). The server’s log has the details."
        raise Problem(Cause.FAULT, message) from error
