"""Runs a source's crawl in this process, in place of the workers."""

import time
from concurrent.futures import Executor
from datetime import datetime, timedelta

from django.utils import timezone

from core.jobs import leases
from core.models import Job
from core.output import counted, progress_bar, tell
from crawling.crawler import frontier
from crawling.crawler.crawler import Crawler
from crawling.fetching import hosts
from crawling.fetching.visitor import Visitor
from crawling.jobs import tend_source
from crawling.models import Source
from crawling.platforms.registry import api_of
from crawling.sources.saving import crawl_now

LONGEST_WAIT = timedelta(minutes=2)
DRAW_EVERY_SECONDS = 0.5
LOG_EVERY_SECONDS = 10


def crawl_to_the_end(source: Source, helpers: Executor | None = None) -> bool:
    """False if it had to stop early. It ends once every thread that was due has been read."""
    if source.crawls.filter(finished_at=None).exists():
        source.next_crawl_at = None
    else:
        crawl_now(source)
    try:
        with leases.kept(_job_of(source)), Visitor(source.delay_seconds) as visitor:
            return _run(source, Crawler(source, visitor, helpers))
    finally:
        tend_source.mark_due([source.pk])


def _job_of(source: Source) -> Job:
    has_told = False
    while not (job := leases.take_over(tend_source, source.pk)):
        if not has_told:
            tell("Waiting for the process that was last crawling this source, for 30 s at most.")
        has_told = True
        time.sleep(0.1)
    return job


def _run(source: Source, crawler: Crawler) -> bool:
    began = timezone.now()
    unread = source.watches.filter(due_at__lte=began) | source.watches.filter(checked_at=None)
    with _Progress(source) as progress:
        while True:
            is_crawling = source.next_crawl_at is None
            retrying = source.watches.filter(due_at__lte=timezone.now(), failures__gt=0)
            if not is_crawling and not (unread | retrying).exists():
                return True
            again_at: datetime = crawler.step() if is_crawling else crawler.thread_step()
            wait = again_at - timezone.now()
            is_hopeless = not is_crawling and hosts.keeps_failing(api_of(source) or source.address)
            if wait > LONGEST_WAIT or is_hopeless:
                return False
            progress.show()
            time.sleep(max(0, wait.total_seconds()))


class _Progress:
    """A bar on a terminal, and a line now and then in a log."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._bar = progress_bar()
        self._task = self._bar.add_task(source.name, total=None)
        self._every = LOG_EVERY_SECONDS if self._bar.disable else DRAW_EVERY_SECONDS
        self._shown_at = 0.0

    def __enter__(self) -> "_Progress":
        self._bar.start()
        return self

    def __exit__(self, *details: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def show(self) -> None:
        if time.monotonic() - self._shown_at < self._every:
            return
        self._shown_at = time.monotonic()
        source = self._source
        crawl = source.crawls.order_by("pk").last()
        if crawl is None:
            return
        threads = source.watches.filter(due_at__lte=timezone.now()).count()
        pages = (
            0 if crawl.finished_at else min(frontier.size(crawl), source.page_budget - crawl.pages)
        )
        so_far = f"{counted(crawl.pages, 'page')}, {counted(crawl.new_articles, 'new article')}"
        to_go = f"{counted(pages, 'page')} and {counted(threads, 'thread')} to go"
        line = f"{source}: {so_far}; {to_go}"
        done = crawl.pages + source.watches.filter(checked_at__gte=crawl.started_at).count()
        self._bar.update(self._task, description=line, completed=done, total=done + pages + threads)
        if self._bar.disable:
            tell(line)
