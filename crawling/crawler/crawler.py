"""Does a source's next piece of work: a page of its crawl, a thread that is due, or both."""

from concurrent.futures import Executor
from contextlib import suppress
from datetime import datetime, timedelta

from django.utils import timezone

from crawling.crawler import watching
from crawling.crawler.articles import Taken, take_article
from crawling.crawler.faults import faults_as_problems
from crawling.crawler.walk import Walk
from crawling.fetching import hosts
from crawling.fetching.reader import Reader
from crawling.fetching.visitor import Visitor
from crawling.models import Source, Watch
from crawling.platforms.registry import platform_for
from crawling.problems import Problem

PAGE_READ_EVERY = timedelta(minutes=30)
ASK_FOR_THREADS_EVERY = timedelta(seconds=0.4)
IDLE = timedelta(days=1)


class Crawler:
    def __init__(self, source: Source, visitor: Visitor, helpers: Executor | None = None) -> None:
        self.source = source
        self._reader = Reader(visitor, source.address, render=source.render)
        self._walk = Walk(source, self._reader, helpers)
        self._threads_first = True
        self._threads_due_at = self._threads_asked_at = timezone.now()

    def step(self) -> datetime:
        """Returns when there is more to do."""
        self._threads_first = not self._threads_first
        # In turns, or on one host the first would take every request that the delay allows.
        steps = [self._walk.step, self._thread_step_unless_idle]
        return min(step() for step in (reversed(steps) if self._threads_first else steps))

    def _thread_step_unless_idle(self) -> datetime:
        """A page that is read meanwhile may bring a thread that is due, so it asks again soon."""
        ask_again_at = min(self._threads_due_at, self._threads_asked_at + ASK_FOR_THREADS_EVERY)
        if timezone.now() < ask_again_at:
            return ask_again_at
        self._threads_due_at, self._threads_asked_at = self.thread_step(), timezone.now()
        return self._threads_due_at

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
            with faults_as_problems(self.source, watch.url):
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
