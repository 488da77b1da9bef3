"""How a source is doing, in plain words."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from django.db.models import Count, Max, Q, Sum

from core.output import counted
from crawling.crawler import frontier
from crawling.fetching import hosts
from crawling.jobs import tend_source
from crawling.models import Crawl, Link, Source
from crawling.platforms.registry import api_of
from crawling.problems import Cause

# Every site has a few of these. They matter only when they explain why nothing was found.
EVERYDAY = (Cause.ROBOTS, Cause.ELSEWHERE, Cause.MISSING, Cause.BUDGET)
NEWEST_COMPARED = 10


class State(StrEnum):
    FILES = "Files only"
    PAUSED = "Paused"
    STARTING = "Starting"
    WORKING = "Working"
    TROUBLED = "Needs a look"
    FAILING = "Failing"


@dataclass(frozen=True)
class Finding:
    message: str
    count: str = ""
    example: str = ""
    is_trouble: bool = True


@dataclass
class Health:
    articles: int
    comments: int
    fetched: int
    stated: int
    comments_read_at: datetime | None
    last_crawl: Crawl | None
    running: Crawl | None
    waiting: int = 0
    state: State = State.FILES
    findings: list[Finding] = field(default_factory=list)

    @property
    def cause(self) -> str:
        return next((finding.message for finding in self.findings if finding.is_trouble), "")


def health_of(source: Source) -> Health:
    stored = source.articles.aggregate(n=Count("pk"), comments=Sum("visible_comments", default=0))
    threads = source.watches.aggregate(
        total_fetched=Sum("fetched", default=0, filter=Q(stated__isnull=False)),
        total_stated=Sum("stated", default=0),
        read_at=Max("succeeded_at"),
        checked=Count("checked_at"),
        located=Count("pk", filter=Q(locator__isnull=False)),
        failed=Count("pk", filter=~Q(cause="")),
        working=Count("pk", filter=Q(locator__isnull=False, cause__in=["", Cause.PARTIAL])),
    )
    crawls = source.crawls.order_by("-pk")
    health = Health(
        stored["n"],
        stored["comments"],
        threads["total_fetched"],
        threads["total_stated"],
        threads["read_at"],
        last_crawl=crawls.exclude(finished_at=None).first(),
        running=crawls.filter(finished_at=None).first(),
    )
    if not source.address:
        return health
    health.waiting = frontier.size(health.running) if health.running else 0
    has_articles = source.links.filter(kind=Link.Kind.ARTICLE).exists()
    crawl = health.last_crawl or health.running
    is_empty = bool(health.last_crawl and not (has_articles and health.last_crawl.pages_read))
    is_stopped = not source.paused and _stoppage(source)
    health.findings = [
        *([is_stopped] if is_stopped else []),
        *(_crawl_findings(crawl, is_empty) if crawl else ()),
        *_pauses(source),
        *_thread_findings(source),
    ]
    if threads["checked"] and source.platform != "none" and not threads["failed"]:
        health.findings += _lack_of_comments(source, health, threads["located"])
    if source.paused:
        health.state = State.PAUSED
    elif is_stopped or is_empty or (threads["failed"] and not threads["working"]):
        health.state = State.FAILING
    elif health.cause:
        health.state = State.TROUBLED
    else:
        health.state = State.WORKING if health.last_crawl else State.STARTING
    return health


def _stoppage(source: Source) -> Finding | None:
    if tend_source.is_set_aside(source.pk):
        return Finding("Crawling failed several times and was set aside. See the server’s log.")
    if tend_source.lacks_a_worker(source.pk):
        return Finding("No worker is running. Start `iicon serve`, or a worker and the scheduler.")
    return None


def _pauses(source: Source) -> list[Finding]:
    urls = filter(None, (source.address, api_of(source)))
    return [Finding(message) for message in {str(hosts.pause_of(url) or "") for url in urls} - {""}]


def _crawl_findings(crawl: Crawl, is_empty: bool) -> list[Finding]:
    findings = [
        Finding(
            problem["message"],
            counted(problem["count"], "page") if cause != Cause.BUDGET else "",
            problem["url"] if cause != Cause.BUDGET else "",
            is_empty or (cause not in EVERYDAY and problem["count"] > crawl.pages_read / 20),
        )
        for cause, problem in sorted(crawl.problems.items(), key=lambda item: -item[1]["count"])
    ]
    if is_empty and crawl.pages_read:
        how = "matches the pattern" if crawl.source.url_pattern else "looks like an article"
        nothing = Finding(f"{counted(crawl.pages_read, 'page')} read, and none {how}.")
        explained = any(cause != Cause.MISSING for cause in crawl.problems)
        findings.insert(len(findings) if explained else 0, nothing)
    return findings


def _thread_findings(source: Source) -> list[Finding]:
    troubled = source.watches.exclude(cause="")
    counts = troubled.values_list("cause").annotate(n=Count("pk")).order_by("-n")
    findings = []
    for cause, count in counts:
        if latest := troubled.filter(cause=cause).order_by("-checked_at").first():
            is_everyday = cause == Cause.MISSING and source.watches.count() > 2 * count
            findings.append(
                Finding(latest.problem, counted(count, "thread"), latest.url, not is_everyday)
            )
    return findings


def _lack_of_comments(source: Source, health: Health, located: int) -> list[Finding]:
    if not source.platform:
        return [Finding("No comment platform was recognised. If the site has one, choose it.")]
    if not located:
        return [Finding("No article has a thread on the chosen platform.")]
    if not health.comments:
        return [Finding("No article has any comments so far.")]
    newest = source.watches.exclude(checked_at=None).order_by("-article__dated")[:NEWEST_COMPARED]
    if not any(watch.fetched for watch in newest):
        return [Finding("The newest articles show no comments. Has the layout changed?")]
    return []
