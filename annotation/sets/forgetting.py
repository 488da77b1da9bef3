"""Erasure is the one change that a frozen set allows. The labels stay, without the words."""

from collections.abc import Set
from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver

from annotation.models import Item, Label
from core.batches import in_batches
from crawling.addresses import article_key
from crawling.erasure.marks import UNSIGNED, mark_of
from crawling.models import Article, Comment
from crawling.signals import comments_erased, people_erased


@receiver(comments_erased)
def _forget_comments(article: Article, comments: list[Comment], **kwargs: Any) -> None:
    _blank(Item.objects.filter(article__article=article, key__in=[c.key for c in comments]))


@receiver(people_erased)
def _forget_people(marks: Set[str], **kwargs: Any) -> None:
    """An imported set may hold comments that are not stored otherwise."""
    _blank(Item.objects.filter(author__in=marks))
    if any(mark.startswith(UNSIGNED) for mark in marks):
        unsigned = Item.objects.filter(author="").values_list("pk", "article__url", "key")
        theirs = [pk for pk, url, key in unsigned if mark_of("", article_key(url), key) in marks]
        for batch in in_batches(theirs):
            _blank(Item.objects.filter(pk__in=batch))


def _blank(items: QuerySet[Item]) -> None:
    labels = Label.objects.filter(item__in=items)
    labels.filter(answered_at=None).delete()
    labels.update(note="")
    items.update(text="", author="", explanation="")
