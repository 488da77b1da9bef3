"""Crawling as jobs. Each works for a few seconds and makes way, so a few workers serve many sites.

The crawler is imported when first needed, which keeps every other command quick to start.
"""

import time
from collections.abc import Callable
from datetime import datetime
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.jobs.kinds import job
from crawling.models import Article, Source
from crawling.naming import source_named

SLICE_SECONDS = 5
# Waiting longer than this, a worker is better spent on another source.
LONGEST_SLEEP_SECONDS = 0.5


@job(queue="crawling", about=source_named)
def tend_source(source_id: int) -> datetime | None:
    """Crawls the source when that is due, and refreshes its threads."""
    from crawling.crawler.crawler import Crawler
    from crawling.fetching.visitor import Visitor

    source = Source.objects.filter(pk=source_id, paused=False).exclude(address="").first()
    if source is None:
        return None
    with Visitor(source.delay_seconds) as visitor:
        return for_a_slice(Crawler(source, visitor).step)


@job(queue="crawling", about=source_named)
def fetch_texts(source_id: int) -> datetime | None:
    from crawling.crawler.texts import fetch_next_text
    from crawling.fetching.visitor import Visitor

    source = Source.objects.get(pk=source_id)
    with Visitor(source.delay_seconds) as visitor:
        return for_a_slice(partial(fetch_next_text, source, visitor))


@transaction.atomic
def want_texts(articles: QuerySet[Article]) -> None:
    fetch_texts.mark_due(set(articles.values_list("source_id", flat=True)))
    articles.update(text_wanted=True, text_problem="")


def for_a_slice(step: Callable[[], datetime | None]) -> datetime | None:
    ends = time.monotonic() + SLICE_SECONDS
    while (again_at := step()) and time.monotonic() < ends:
        if (wait := (again_at - timezone.now()).total_seconds()) > LONGEST_SLEEP_SECONDS:
            break
        time.sleep(max(0, wait))
    return again_at
