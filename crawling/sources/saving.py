"""What follows from changing a source."""

from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone

from crawling.fetching import hosts
from crawling.jobs import tend_source
from crawling.models import Comment, Source
from crawling.platforms.registry import api_of
from crawling.signals import source_changed, threads_changed

FINDING_ARTICLES = ("address", "url_pattern", "render", "first_depth")
FINDING_COMMENTS = ("platform", "platform_settings", "secrets", "render")


@transaction.atomic
def save_source(source: Source) -> None:
    was = Source.objects.select_for_update(no_key=True).filter(pk=source.pk).first() or source

    def changed(fields: Iterable[str]) -> bool:
        return any(getattr(source, field) != getattr(was, field) for field in fields)

    if changed([*FINDING_ARTICLES, "lists", "interval_minutes"]):
        source.next_crawl_at = None
    source.explored &= not changed(FINDING_ARTICLES)
    source.save()
    if changed(FINDING_ARTICLES):
        source.links.all().delete()
        source.crawls.filter(finished_at=None).delete()
    if changed(["lists"]):
        dropped = set(was.lists.split()) - set(source.lists.split())
        source.links.filter(url__in=dropped).delete()
    if changed(["platform"]):
        source.watches.update(locator=None, fetched=0, stated=None)
    if changed(FINDING_COMMENTS) or (source.ours and not was.ours):
        source.watches.update(due_at=timezone.now(), page_read_at=None, failures=0)
    if was.ours and not source.ours:
        Comment.objects.filter(article__source=source).exclude(name="").update(name="")
    if changed(["language"]):
        ids = source.articles.values_list("pk", flat=True)
        threads_changed.send(Source, article_ids=ids, in_bulk=True)
    if source.address:
        tend_source.mark_due([source.pk])
    source_changed.send(Source, source=source)


@transaction.atomic
def crawl_now(source: Source) -> None:
    """Also reads the newest threads again, as many as the page budget."""
    source.next_crawl_at = None
    source.save(update_fields=["next_crawl_at"])
    newest = source.watches.order_by("-article__dated").values("pk")[: source.page_budget]
    source.watches.filter(pk__in=newest).update(
        due_at=timezone.now(), page_read_at=None, failures=0
    )
    for url in filter(None, (source.address, api_of(source))):
        hosts.start_afresh(url)
    tend_source.mark_due([source.pk])
