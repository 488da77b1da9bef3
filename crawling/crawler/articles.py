"""Takes the article on a fetched page into the store, under the right address."""

import re
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from crawling import identity
from crawling.addresses import article_key, site_of
from crawling.fetching.reader import Fetched, Reader
from crawling.models import Article, Source, Watch
from crawling.pages.article import read_article
from crawling.pages.kinds import is_article
from crawling.pages.page import Page
from crawling.platforms.base import Locator
from crawling.platforms.registry import detect_platform, platform_for
from crawling.problems import Problem
from crawling.store import Crawled, article_at, store_thread
from crawling.threads import Thread

SHORTEST_TEXT = 40

Extraction = Future[Thread | None]


@dataclass(frozen=True)
class Taken:
    watch: Watch
    page: Page
    is_new: bool
    addresses: list[str]


def article_on(page: Page, source: Source) -> Thread | None:
    """With a URL pattern, the admin has said which pages are articles."""
    if not (re.search(source.url_pattern, page.url) if source.url_pattern else is_article(page)):
        return None
    comments = source.platform_settings.get("comment", "") if source.platform == "page" else ""
    thread = read_article(page, page.url, comments)
    return thread if len(thread.text) >= SHORTEST_TEXT else None


def take_article(
    fetched: Fetched, source: Source, reader: Reader, extraction: Extraction | None = None
) -> Taken | None:
    """`extraction` is `article_on` for this page, if another process has begun it."""
    if not (page := fetched.page):
        return None
    if not (thread := extraction.result() if extraction else article_on(page, source)):
        return None
    own, claimed, validators = [page.url], [], fetched.validators
    canonical = page.canonical or page.url
    if site_of(canonical) == reader.site and article_key(canonical) != article_key(page.url):
        original = None
        # Fetched to make sure, as some sites give every page the same canonical address.
        with suppress(Problem):
            original = reader.read(canonical)
        if original is None:
            claimed.append(canonical)
        elif original.page and (whole := _whole_of(thread, original.page, source)):
            page, thread, validators = original.page, whole, original.validators
            own += [canonical, page.url]
    if not source.platform and (found := detect_platform(page)):
        source.platform, source.platform_settings = found
        undecided = Source.objects.filter(pk=source.pk, platform="")
        undecided.update(platform=source.platform, platform_settings=source.platform_settings)
    platform = platform_for(source, reader)
    locator = platform.locate(page) if platform else None

    with transaction.atomic():
        renamed = fetched.came_through and fetched.moved_for_good and article_at(thread.url) is None
        own += [url for url in fetched.came_through if renamed or _may_be(url, thread, locator)]
        own += [url for url in claimed if _may_be(url, thread, None)]
        identity.unite(thread.url, own)
        stored = store_thread(thread, source, Crawled())
        if stored.is_new and len(own) > 1:
            identity.unite(thread.url, own)
        fields = {"url": page.url, "validators": dict(validators), "page_read_at": timezone.now()}
        watch, _ = Watch.objects.update_or_create(
            article=stored.article,
            defaults={"source": source, **fields, **({"locator": locator} if locator else {})},
        )
    return Taken(watch, page, stored.is_new, own)


def _whole_of(part: Thread, page: Page, source: Source) -> Thread | None:
    """The canonical page's article, if `part` is a copy or a later page of it."""
    whole = article_on(page, source)
    if whole is None:
        return None
    continues = part.url.startswith(whole.url.removesuffix(".html")) and whole.title in part.title
    return whole if continues or identity.is_same_story(part.text, whole.text) else None


def _may_be(url: str, thread: Thread, locator: Locator | None) -> bool:
    """False if a different story is stored at that address."""
    stored: Article | None = article_at(url)
    if stored is None or identity.is_same_story(stored.text, thread.text):
        return True
    return bool(locator) and Watch.objects.filter(article=stored, locator=locator).exists()
