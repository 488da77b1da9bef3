"""Stores what files hold, for the `import` command and for uploads alike."""

from collections import Counter
from collections.abc import Callable
from functools import cache

from core.output import counted
from crawling import identity
from crawling.addresses import site_of
from crawling.formats.files import ThreadFiles
from crawling.models import Source
from crawling.sources.saving import save_source
from crawling.store import article_at, store_thread
from crawling.threads import MAX_KEY_LENGTH

NO_ADDRESS = "Articles without an address"
TOTALS = (
    "articles",
    "new_articles",
    "comments",
    "new_comments",
    "changed_comments",
    "without_text",
    "bad_lines",
)


def import_files(
    files: ThreadFiles, report: Callable[[str], None], *, ours: bool, language: str = ""
) -> dict[str, int]:
    name = files.choices.source_name
    source_for = cache(lambda site: _set_up(_named(name) if name else _of(site), ours, language))
    totals: Counter[str] = Counter()
    elsewhere: Counter[str] = Counter()
    for thread in files:
        if placeholder := files.choices.placeholders.get(thread.url):
            identity.unite(thread.url, [placeholder])
        # Without this, a source would be made for a site whose articles are all stored elsewhere.
        known = None if name or ours or language else article_at(thread.url)
        wanted = known.source if known else source_for("" if name else site_of(thread.url))
        stored = store_thread(thread, wanted)
        totals.update(
            articles=1,
            new_articles=int(stored.is_new),
            comments=len(thread.comments),
            new_comments=stored.new_comments,
            changed_comments=stored.changed_comments,
            without_text=int(not stored.article.text),
        )
        if stored.article.source_id != wanted.pk:
            elsewhere[stored.article.source.name] += 1
    totals["bad_lines"] = files.bad_lines
    for other, articles in elsewhere.items():
        report(f"{counted(articles, 'article')} stayed with the source they came from: {other}.")
    return {total: totals[total] for total in TOTALS}


def source_of_site(site: str) -> Source | None:
    """The source that crawls this site, or else the one that an import named after it."""
    crawled = (s for s in Source.objects.exclude(address="") if site_of(s.address) == site)
    return next(crawled, None) or Source.objects.filter(name=site[:MAX_KEY_LENGTH]).first()


def _of(site: str) -> Source:
    site = NO_ADDRESS if site.endswith(".invalid") else site
    return source_of_site(site) or _named(site[:MAX_KEY_LENGTH])


def _named(name: str) -> Source:
    return Source.objects.get_or_create(name=name)[0]


def _set_up(source: Source, ours: bool, language: str) -> Source:
    if ours or language:
        source.ours |= ours
        source.language = language or source.language
        save_source(source)
    return source
