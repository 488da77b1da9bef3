"""The addresses still to be fetched.

Those named by feeds and sitemaps take turns with those found by following links, so that neither
a vast archive nor an endless calendar can use up the whole budget.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db.models import F, Q, QuerySet

from core.batches import in_batches
from crawling.addresses import article_key, home_of
from crawling.models import Crawl, Link, Source
from crawling.pages.kinds import address_weight
from crawling.pages.lists import Entry

FIRST = -(2**62)
DEEPEST_SITEMAP = 4
MOST_ATTEMPTS = 3


def open_for(crawl: Crawl) -> None:
    """Queues again whatever may lead to something new. Articles have their own schedule."""
    source = crawl.source
    starts = [
        _link(source, url, 0, turn=FIRST) for url in (source.address, home_of(source.address))
    ]
    lists = [
        _link(source, url, 0, turn=FIRST, kind=Link.Kind.LIST, listed=True)
        for url in source.lists.split()
    ]
    Link.objects.bulk_create([*starts, *lists], ignore_conflicts=True)
    may_have_changed = (
        Q(key__in=[link.key for link in (*starts, *lists)])
        | Q(kind=Link.Kind.LISTING, depth__lt=crawl.depth)
        | Q(kind=Link.Kind.LIST, dated=None)
        | Q(kind=Link.Kind.UNKNOWN)
    )
    source.links.filter(may_have_changed).update(pending=True, attempts=0)


def next_link(crawl: Crawl, besides: Sequence[int]) -> Link | None:
    lanes = (True, False) if crawl.pages % 2 else (False, True)
    firsts = (_lane(crawl, listed=listed).exclude(pk__in=besides).first() for listed in lanes)
    return next(filter(None, firsts), None)


def size(crawl: Crawl) -> int:
    return _lane(crawl, listed=False).count() + _lane(crawl, listed=True).count()


def add_links(source: Source, urls: Iterable[str], depth: int) -> None:
    keyed = {article_key(url): url for url in urls}
    for keys in in_batches(keyed):
        known = source.links.filter(key__in=keys)
        depths = dict(known.values_list("key", "depth"))
        if max(depths.values(), default=0) > depth:
            known.filter(depth__gt=depth).update(depth=depth)
        new = (keyed[key] for key in keys if key not in depths)
        Link.objects.bulk_create(
            (_link(source, url, depth, turn=2 * depth + (address_weight(url) <= 0)) for url in new),
            ignore_conflicts=True,
        )


def add_entries(parent: Link, entries: Sequence[Entry]) -> None:
    """The newest first. A sitemap in an index is opened only when its own date comes up."""
    undated_turn = 0 if parent.turn == FIRST else parent.turn - 1
    wanted = {
        article_key(entry.url): entry
        for entry in entries
        if not entry.is_list or parent.depth < DEEPEST_SITEMAP
    }
    for keys in in_batches(wanted):
        known = {link.key: link for link in parent.source.links.filter(key__in=keys)}
        links = []
        for key in keys:
            entry, link = wanted[key], known.get(key)
            if link is None or _is_outdated(link, entry.dated):
                turn = -int(entry.dated.timestamp()) if entry.dated else undated_turn
                links.append(
                    _link(
                        parent.source,
                        entry.url,
                        parent.depth + 1 if entry.is_list else 1,
                        turn=turn + entry.is_list,
                        kind=Link.Kind.LIST if entry.is_list else Link.Kind.UNKNOWN,
                        listed=True,
                        dated=entry.dated,
                    )
                )
        Link.objects.bulk_create(
            links,
            update_conflicts=True,
            unique_fields=["source", "key"],
            update_fields=["pending", "listed", "dated", "turn", "attempts"],
        )


def count_attempt(link: Link) -> None:
    """Counted beforehand, since a page that kills its worker cannot count itself later."""
    link.attempts += 1
    Link.objects.filter(pk=link.pk).update(attempts=F("attempts") + 1)


def mark_read(source: Source, urls: Iterable[str], depth: int, now: datetime) -> None:
    """For the other addresses of an article, so that it is not fetched again under each."""
    fields = {"kind": Link.Kind.ARTICLE, "pending": False, "read_at": now}
    links = {article_key(url): _link(source, url, depth, turn=2 * depth, **fields) for url in urls}
    Link.objects.bulk_create(
        links.values(),
        update_conflicts=True,
        unique_fields=["source", "key"],
        update_fields=[*fields],
    )


def _is_outdated(link: Link, dated: datetime | None) -> bool:
    if link.pending:
        return not link.listed and link.depth > 0
    # Both, or a list whose clock runs fast would have its pages fetched at every crawl.
    return bool(dated and link.read_at and dated > link.read_at and dated != link.dated)


def _lane(crawl: Crawl, *, listed: bool) -> QuerySet[Link]:
    links = Link.objects.filter(source=crawl.source, pending=True, listed=listed)
    return (links if listed else links.filter(depth__lte=crawl.depth)).order_by(
        "attempts", "turn", "pk"
    )


def _link(source: Source, url: str, depth: int, **fields: object) -> Link:
    return Link(source=source, key=article_key(url), url=url, depth=depth, **fields)
