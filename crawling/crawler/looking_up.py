"""Reads one comment again at its source, however old its thread."""

from crawling import threads
from crawling.crawler import watching
from crawling.fetching.reader import Reader
from crawling.fetching.visitor import Visitor
from crawling.models import Comment, Source, Watch
from crawling.platforms.base import Platform
from crawling.platforms.listing import asking
from crawling.platforms.registry import platform_for
from crawling.store import Crawled, store_thread


def platform_of(source: Source, visitor: Visitor) -> Platform | None:
    return platform_for(source, Reader(visitor, source.address, render=source.render))


def read_again(comment: Comment, platform: Platform) -> None:
    """Stores what it finds. An id that came from a file may mean nothing to the platform."""
    watch = Watch.objects.filter(article=comment.article_id).first()
    if comment.platform != platform.name or watch is None or watch.locator is None:
        return
    if platform.reads_the_page:
        watching.refresh(watch, platform, None)
        return
    with asking(platform):
        found = platform.look_up(comment.key, watch.locator)
    store_look_up(comment, platform, found)


def store_look_up(comment: Comment, platform: Platform, found: threads.Comment | None) -> None:
    # Some platforms mark their picks only in lists.
    current = () if found is None else (found.model_copy(update={"pick": found.pick or None}),)
    store_thread(
        threads.Thread(url=comment.article.url, comments=current),
        comment.article.source,
        Crawled(platform.name, gone=() if found else [comment.key]),
    )
