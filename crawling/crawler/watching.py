"""Reads an article's comments again, and works out which have gone."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from crawling.models import Watch
from crawling.pages.page import Page
from crawling.platforms.base import Platform
from crawling.platforms.listing import Listing, list_comments
from crawling.problems import Cause, Problem
from crawling.store import Crawled, store_thread
from crawling.threads import Status, Thread

SOONEST = timedelta(minutes=5)
# A thread waits this share of the time for which it has been quiet.
QUIET_SHARE = 1 / 6
QUICK_RETRIES = 3
LATEST_RETRY = timedelta(hours=6)


def refresh(watch: Watch, platform: Platform | None, page: Page | None) -> None:
    if platform is None or watch.locator is None:
        settle(watch, None)
        return
    listing = list_comments(platform, watch.locator, page)
    gone = _gone(watch, platform, listing)
    with transaction.atomic():
        thread = Thread(url=watch.article.url, comments=tuple(listing.comments.values()))
        store_thread(thread, watch.source, Crawled(platform.name, gone))
        if listing.comments or not listing.problem:
            watch.stated = listing.stated
            watch.fetched = min(len(listing.comments), listing.stated or len(listing.comments))
        watch.succeeded_at = watch.succeeded_at if listing.problem else timezone.now()
        settle(watch, listing.problem)


def settle(watch: Watch, problem: Problem | None) -> None:
    """Records how it went, and when to look again."""
    now = timezone.now()
    failures = watch.failures + 1 if problem else 0
    due_at = now + max(SOONEST, (now - _last_activity(watch)) * QUIET_SHARE)
    if problem and problem.may_pass:
        # The host's own backoff spaces out the quick retries.
        later = min(SOONEST * 2 ** min(failures, 10) / 2**QUICK_RETRIES, LATEST_RETRY)
        due_at = now if failures < QUICK_RETRIES else min(due_at, now + later)
    Watch.objects.filter(pk=watch.pk).update(
        due_at=due_at,
        checked_at=now,
        failures=min(failures, 1000),
        cause=problem.cause.value if problem else "",
        problem=str(problem or ""),
        fetched=watch.fetched,
        stated=watch.stated,
        succeeded_at=watch.succeeded_at,
    )


def _gone(watch: Watch, platform: Platform, listing: Listing) -> set[str]:
    """Only comments that two whole listings in a row both lack."""
    if listing.problem or watch.locator is None:
        return set()
    seen_before = watch.article.comments.filter(platform=platform.name).exclude(
        status=Status.REMOVED
    )
    posted = dict(seen_before.values_list("key", "posted"))
    absent = posted.keys() - listing.comments.keys()
    if absent and not listing.comments:
        listing.problem = Problem(
            Cause.LAYOUT,
            "A thread that had comments now shows none. They are kept; has the site changed?",
        )
        return set()
    if (
        platform.reads_the_page
        and listing.stated is None
        and len(listing.comments) >= watch.fetched
    ):
        # A page that shows only the latest few has merely pushed the oldest off.
        times = [comment.posted for comment in listing.comments.values() if comment.posted]
        oldest = min(times, default=None)
        absent = {key for key in absent if not (oldest and (at := posted[key]) and at < oldest)}
    if not absent:
        return set()
    # A deletion while paging shifts the pages, and one comment that is still there gets missed.
    again = list_comments(platform, watch.locator, None)
    listing.comments |= again.comments
    return set() if again.problem or not again.comments else absent - again.comments.keys()


def _last_activity(watch: Watch) -> datetime:
    latest = watch.article.comments.aggregate(latest=Max("posted"))["latest"]
    return max(watch.article.dated, latest or watch.article.dated)
