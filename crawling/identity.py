"""Keeps an article one article when its address changes."""

from collections.abc import Iterable

from django.db import transaction

from crawling.addresses import article_key
from crawling.curation.runs import words_of
from crawling.models import Alias, Article, Comment
from crawling.signals import articles_merging
from crawling.store import article_id_at, save_change
from crawling.threads import Status

SHARED_BY_ONE_STORY = 0.4


def is_same_story(text: str, other: str) -> bool:
    """Tells a true canonical link or redirect from one that every page of a site has."""
    shorter, longer = sorted((_phrases(text), _phrases(other)), key=len)
    return len(shorter & longer) >= SHARED_BY_ONE_STORY * len(shorter)


@transaction.atomic(savepoint=False)
def unite(url: str, other_urls: Iterable[str]) -> None:
    """Makes whatever is stored at these addresses one article, at `url`."""
    urls = {url, *other_urls}
    found = set(filter(None, map(article_id_at, urls)))
    if not found:
        return
    kept, *others = Article.objects.select_for_update().filter(pk__in=found).order_by("pk")
    keys = {kept.key, *(other.key for other in others), *map(article_key, urls)}
    for other in others:
        _fold(other, kept)
    if others or kept.key != article_key(url):
        kept.key, kept.url = article_key(url), url
        kept.visible_comments = kept.comments.filter(status=Status.VISIBLE).count()
        save_change(kept)
    Alias.objects.bulk_create(
        [Alias(key=key, article=kept) for key in keys - {kept.key}], ignore_conflicts=True
    )


def _fold(dropped: Article, kept: Article) -> None:
    own = {comment.key: comment for comment in kept.comments.all()}
    twins = {comment: own[comment.key] for comment in dropped.comments.all() if comment.key in own}
    articles_merging.send(
        Article, kept=kept, dropped=dropped, twins={c.pk: twin.pk for c, twin in twins.items()}
    )
    for comment, twin in twins.items():
        if comment.labelled_text and not twin.labelled_text:
            twin.label, twin.labels = comment.label, comment.labels
            twin.labelled_text = comment.labelled_text
        if comment.status == Status.REMOVED:
            twin.status = comment.status
        twin.save()
        comment.delete()
    moved = Comment.objects.filter(article=dropped)
    moved.update(article=kept, **({} if kept.source.ours else {"name": ""}))
    if not kept.text or dropped.text_pasted:
        kept.text, kept.text_pasted = dropped.text, dropped.text_pasted
    dropped.aliases.update(article=kept)
    dropped.delete()


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = words_of(text)
    return set(zip(words, words[1:], words[2:], strict=False))
