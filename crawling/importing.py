"""Stores what files hold, for the `import` command and for uploads alike."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from django.db import transaction

from core.errors import UserError
from core.models import Installation
from core.output import counted
from crawling import identity
from crawling.addresses import site_of
from crawling.formats.files import ThreadFiles
from crawling.formats.reading import Choices
from crawling.models import Source
from crawling.sources.saving import save_source
from crawling.store import article_at, store_threads
from crawling.threads import MAX_KEY_LENGTH, Thread

NO_ADDRESS = "Articles without an address"
# In comments. A lot is one transaction, which an editor's decision may have to wait for.
WORK_A_LOT, WORK_AN_ARTICLE = 300, 10
TOTALS = (
    "articles",
    "new_articles",
    "comments",
    "new_comments",
    "changed_comments",
    "without_text",
)


def import_files(
    files: ThreadFiles, report: Callable[[str], None], *, ours: bool, language: str = ""
) -> dict[str, int]:
    totals = import_threads(files, files.choices, report, ours=ours, language=language)
    return in_order(totals, files.bad_lines)


def in_order(totals: Counter[str], bad_lines: int) -> dict[str, int]:
    return {total: totals[total] for total in TOTALS} | {"bad_lines": bad_lines}


def import_threads(
    threads: Iterable[Thread],
    choices: Choices,
    report: Callable[[str], None],
    *,
    ours: bool,
    language: str,
) -> Counter[str]:
    name = choices.source_name
    sources: dict[str, Source] = {}

    def source_wanted(thread: Thread) -> Source:
        if placeholder := choices.placeholders.get(thread.url):
            identity.unite(thread.url, [placeholder])
        site = "" if name else site_of(thread.url)
        # Without this, a source would be made for a site whose articles are all stored elsewhere.
        known = None if name or ours or language or site in sources else article_at(thread.url)
        if not known and site not in sources:
            sources[site] = _set_up(_named(name) if name else _of(site), ours, language)
        return known.source if known else sources[site]

    totals: Counter[str] = Counter()
    elsewhere: Counter[str] = Counter()
    for lot in _in_lots(threads):
        wanted = [(thread, source_wanted(thread)) for thread in lot]
        with transaction.atomic():
            # Or two imports could each hold an article that the other wants next.
            Installation.objects.select_for_update().first()
            results = store_threads(wanted, in_bulk=True)
        for (thread, source), stored in zip(wanted, results, strict=True):
            totals.update(
                articles=1,
                new_articles=int(stored.is_new),
                comments=len(thread.comments),
                new_comments=stored.new_comments,
                changed_comments=stored.changed_comments,
                without_text=int(not stored.article.text),
            )
            if stored.article.source_id != source.pk and (name or ours or language):
                elsewhere[stored.article.source.name] += 1
    for other, articles in elsewhere.items():
        report(f"{counted(articles, 'article')} stayed with the source they came from: {other}.")
    return totals


def _in_lots(threads: Iterable[Thread]) -> Iterator[list[Thread]]:
    lot: list[Thread] = []
    work = 0
    try:
        for thread in threads:
            lot.append(thread)
            if (work := work + WORK_AN_ARTICLE + len(thread.comments)) >= WORK_A_LOT:
                yield lot
                lot, work = [], 0
    except UserError:
        # What came before the damage is still stored.
        yield lot
        raise
    yield lot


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
