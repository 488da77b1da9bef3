"""Editors' marks on related articles: what is published, and what is learned from."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q
from django.dispatch import receiver

from crawling.models import Article, Source
from crawling.signals import articles_merging, source_changed
from crawling.store import load_thread
from picks.models import RelatedMark
from ranking.models import Relation
from ranking.reading import Reading, read_together
from ranking.toolkit import Toolkit

MOST_MARKS = 5_000


def mark(article: Article, other: Article, editor: User, is_related: bool | None) -> None:
    """None takes the mark back."""
    if is_related is None:
        article.marks.filter(other=other).delete()
        return
    may_leave = article.source.ours and other.source.ours and other.has_address
    fields = {"is_related": is_related, "is_published": is_related and may_leave, "editor": editor}
    article.marks.update_or_create(other=other, defaults=fields)


def published_links(article_id: int) -> list[dict[str, str]]:
    marks = RelatedMark.objects.filter(article=article_id, is_published=True).order_by("pk")
    return [
        {"url": url, "title": title}
        for url, title in marks.values_list("other__url", "other__title")
    ]


def marked_articles(toolkit: Toolkit) -> tuple[list[Reading], list[tuple[str, str, float]]]:
    """The latest marks as pairs of keys, and their articles with the neighbours of each."""
    marks = RelatedMark.objects.order_by("-marked_at")[:MOST_MARKS]
    pairs = [
        (a, b, float(g))
        for a, b, g in marks.values_list("article__key", "other__key", "is_related")
    ]
    ids = {pk for pair in marks.values_list("article", "other") for pk in pair}
    ids |= set(
        Relation.objects.filter(article__in=marks.values("article")).values_list("other", flat=True)
    )
    threads = (load_thread(Article.objects.get(pk=pk))[0] for pk in sorted(ids))
    return read_together(threads, toolkit), pairs


@receiver(source_changed)
def _unpublish_if_watch_only(source: Source, **kwargs: Any) -> None:
    if not source.ours:
        marks = RelatedMark.objects.filter(Q(article__source=source) | Q(other__source=source))
        marks.update(is_published=False)


@receiver(articles_merging)
def _move_marks(kept: Article, dropped: Article, **kwargs: Any) -> None:
    for moved in RelatedMark.objects.filter(Q(article=dropped) | Q(other=dropped)):
        pair = [kept.pk if pk == dropped.pk else pk for pk in (moved.article_id, moved.other_id)]
        this = RelatedMark.objects.filter(pk=moved.pk)
        if (
            pair[0] == pair[1]
            or RelatedMark.objects.filter(article=pair[0], other=pair[1]).exists()
        ):
            this.delete()
        else:
            is_published = moved.is_published and kept.source.ours
            this.update(article=pair[0], other=pair[1], is_published=is_published)
