"""Finds the text of articles that a file brought without it."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from crawling.addresses import is_placeholder
from crawling.fetching import hosts
from crawling.fetching.reader import Reader
from crawling.fetching.visitor import Visitor
from crawling.models import Article, Source
from crawling.pages.article import read_article
from crawling.pages.kinds import address_weight
from crawling.problems import Cause, Problem, Wait
from crawling.store import Crawled, save_change, store_thread
from crawling.threads import Thread


def without_text() -> QuerySet[Article]:
    return Article.objects.filter(text="")


@transaction.atomic
def paste_text(article_id: int, text: str) -> None:
    article = Article.objects.select_for_update().get(pk=article_id)
    lines = Thread(url=article.url, text=text).text.splitlines()
    article.text = "\n\n".join(filter(None, map(str.strip, lines)))
    article.text_pasted, article.text_wanted, article.text_problem = True, False, ""
    save_change(article)


def fetch_next_text(source: Source, visitor: Visitor) -> datetime | None:
    """Returns when to go on, or None if no text is wanted."""
    article = without_text().filter(source=source, text_wanted=True).order_by("-dated").first()
    if article is None:
        return None
    if (ready_at := hosts.ready_at(article.url)) > timezone.now():
        return ready_at
    problem = ""
    try:
        store_thread(_article_at(article.url, source, visitor), source, Crawled())
    except Wait as wait:
        return wait.until
    except Problem as failure:
        problem = str(failure)
    Article.objects.filter(pk=article.pk).update(text_wanted=False, text_problem=problem)
    return timezone.now()


def _article_at(url: str, source: Source, visitor: Visitor) -> Thread:
    if is_placeholder(url):
        raise Problem(Cause.MISSING, "The file gave no address for this article.")
    page = Reader(visitor, "", render=source.render).page_at(url)
    thread = read_article(page, url, source.platform_settings.get("comment", ""))
    # Sites send the addresses of deleted articles to their home page or a section.
    is_sent_away = address_weight(page.url) < min(0, address_weight(url))
    if not thread.text or is_sent_away:
        raise Problem(Cause.LAYOUT, "No article was found at its address.")
    return thread
