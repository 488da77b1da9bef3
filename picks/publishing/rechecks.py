"""Asks the platform about each live pick, so that one removed from an old thread comes down."""

import logging
from datetime import datetime, timedelta

from django.utils import timezone

from core.jobs.kinds import job
from crawling.jobs import for_a_slice
from crawling.models import Source
from crawling.naming import source_named
from crawling.problems import Problem, Wait
from picks.models import Pick

logger = logging.getLogger(__name__)

SOONEST = timedelta(minutes=5)
LATEST = timedelta(days=1)
SHARE_OF_AGE = 1 / 12


@job(queue="crawling", about=source_named)
def recheck_picks(source_id: int) -> datetime | None:
    """Also while the source is paused: a pause must not keep a removed comment on the site."""
    from crawling.crawler.looking_up import platform_of, read_again
    from crawling.fetching import hosts
    from crawling.fetching.visitor import Visitor

    source = Source.objects.get(pk=source_id)

    def step() -> datetime | None:
        pick = Pick.objects.live().filter(source=source).order_by("recheck_at").first()
        if pick is None or platform is None:
            return None
        now, this = timezone.now(), Pick.objects.filter(pk=pick.pk)
        ready_at = max(pick.recheck_at, hosts.ready_at(platform.api or pick.decision.article.url))
        if ready_at > timezone.now():
            return ready_at
        wait = min(max(SOONEST, (now - pick.decision.decided_at) * SHARE_OF_AGE), LATEST)
        try:
            read_again(pick.decision.comment, platform)
        except Wait as busy:
            return busy.until
        except Problem as problem:
            logger.warning("%s: a pick on %s: %s", source, pick.decision.article.url, problem)
            wait = SOONEST if problem.may_pass else wait
        this.update(recheck_at=now + wait)
        return now

    with Visitor(source.delay_seconds) as visitor:
        platform = platform_of(source, visitor)
        return for_a_slice(step)
