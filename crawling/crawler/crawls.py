"""Starts and ends a crawl, and keeps its record."""

from collections.abc import Mapping
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from core.output import counted
from crawling.crawler import frontier
from crawling.fetching import hosts
from crawling.models import Crawl, Link, Source
from crawling.pages.kinds import address_weight
from crawling.problems import Cause, Problem

CRAWLS_KEPT = 20


def current(source: Source) -> Crawl | None:
    """The crawl under way, which is a new one if that is due."""
    if crawl := source.crawls.filter(finished_at=None).first():
        return crawl
    due = Q(next_crawl_at=None) | Q(next_crawl_at__lte=timezone.now())
    if not Source.objects.filter(due, pk=source.pk).exists():
        return None
    with transaction.atomic():
        source.refresh_from_db(fields=["explored"])
        depth = source.later_depth if source.explored else source.first_depth
        crawl = source.crawls.create(depth=depth)
        for url in (source.address, *source.lists.split()):
            hosts.start_afresh(url)
        frontier.open_for(crawl)
    return crawl


@transaction.atomic
def finish(crawl: Crawl, left_over: Link | None) -> None:
    source, now = crawl.source, timezone.now()
    if left_over and crawl.pages >= source.page_budget:
        message = f"The crawl stopped at its budget of {counted(source.page_budget, 'page')}."
        note(crawl, left_over.url, Problem(Cause.BUDGET, message))
    crawl.finished_at = now
    crawl.save()
    source.next_crawl_at = now + timedelta(minutes=source.interval_minutes)
    if crawl.pages_read and source.links.filter(kind=Link.Kind.ARTICLE).exists():
        source.succeeded_at = now
        source.explored |= left_over is None or Cause.BUDGET in crawl.problems
    source.save(update_fields=["next_crawl_at", "succeeded_at", "explored"])
    kept = source.crawls.order_by("-pk").values_list("pk", flat=True)[:CRAWLS_KEPT]
    source.crawls.filter(pk__lt=min(kept)).delete()


def record_success(crawl: Crawl, link: Link, validators: Mapping[str, str]) -> None:
    link.validators, link.read_at = dict(validators), timezone.now()
    crawl.pages_read += 1
    _close(crawl, link)


def record_failure(crawl: Crawl, link: Link, problem: Problem) -> None:
    # A page of unknown kind is tried again at each crawl, and one that is not there need not be.
    if link.kind == Link.Kind.UNKNOWN and problem.cause in (Cause.MISSING, Cause.ELSEWHERE):
        link.kind, link.read_at = Link.Kind.OTHER, timezone.now()
    note(crawl, link.url, problem)
    if problem.cause == Cause.ROBOTS:
        # It cost no request, so it does not count against the budget.
        crawl.pages -= 1
    _close(crawl, link)


def check_layout(crawl: Crawl, link: Link, has_links: bool) -> None:
    """For a page on which no article was found."""
    if link.depth == 0 and not has_links:
        note(crawl, link.url, Problem(Cause.LAYOUT, "It has no links to the rest of the site."))
    elif link.listed and not crawl.source.url_pattern and address_weight(link.url) > 0:
        message = (
            "A feed or sitemap lists it, but no article was found on it. Has the layout changed?"
        )
        note(crawl, link.url, Problem(Cause.LAYOUT, message))


def note(crawl: Crawl, url: str, problem: Problem) -> None:
    first = {"count": 0, "url": url, "message": str(problem)}
    crawl.problems.setdefault(problem.cause.value, first)["count"] += 1
    crawl.save(update_fields=["problems"])


@transaction.atomic(savepoint=False)
def _close(crawl: Crawl, link: Link) -> None:
    crawl.pages += 1
    crawl.save()
    fields = {"kind": link.kind, "validators": link.validators, "read_at": link.read_at}
    Link.objects.filter(pk=link.pk).update(pending=False, attempts=0, **fields)
