"""The one place where threads are written to the database, and read back."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.db import transaction

from crawling import merging, models, threads
from crawling.addresses import article_key
from crawling.signals import threads_changed
from crawling.threads import Status


@dataclass(frozen=True)
class Stored:
    article: models.Article
    is_new: bool
    new_comments: int
    changed_comments: int


@dataclass(frozen=True)
class Crawled:
    """Says that a thread comes straight from its site."""

    platform: str = ""
    gone: Collection[str] = ()


def article_id_at(url: str) -> int | None:
    key = article_key(url)
    own = models.Article.objects.filter(key=key).values_list("pk", flat=True)
    aliased = models.Alias.objects.filter(key=key).values_list("article_id", flat=True)
    return next(iter(own.union(aliased)), None)


def article_at(url: str) -> models.Article | None:
    article_id = article_id_at(url)
    return models.Article.objects.filter(pk=article_id).first() if article_id else None


@transaction.atomic
def store_thread(
    thread: threads.Thread, source: models.Source, crawled: Crawled | None = None
) -> Stored:
    """Safe to repeat. An article that is already stored stays with its first source."""
    key = article_key(thread.url)
    key = models.Alias.objects.filter(pk=key).values_list("article__key", flat=True).first() or key
    article, is_new = models.Article.objects.select_for_update().get_or_create(
        key=key, defaults={"source": source, "url": thread.url}
    )
    # Read afresh, in case it has just been made watch only.
    source = article.source = models.Source.objects.get(pk=article.source_id)
    platform = crawled.platform if crawled else ""

    comments = {} if is_new else {comment.key: comment for comment in article.comments.all()}
    new, edits = [], {}
    for comment in thread.comments:
        if (row := comments.get(comment.id)) is None:
            fields = merging.comment_fields(source, comment)
            new.append(models.Comment(article=article, platform=platform, **fields))
        elif changes := merging.comment_changes(source, row, comment, platform):
            edits[row] = changes
    for gone in crawled.gone if crawled else ():
        if gone in comments and comments[gone].status != Status.REMOVED:
            edits[comments[gone]] = {"status": Status.REMOVED.value}
    for row, changes in edits.items():
        models.Comment.objects.filter(pk=row.pk).update(**changes)
        row.status = changes.get("status", row.status)
    models.Comment.objects.bulk_create(new, batch_size=1000)

    changes = merging.article_changes(article, thread, crawled=crawled is not None)
    if is_new or new or edits or changes:
        for field, value in changes.items():
            setattr(article, field, value)
        rows = [*comments.values(), *new]
        article.visible_comments = sum(row.status == Status.VISIBLE for row in rows)
        article.dated = article.published or article.dated
        save_change(article)
    return Stored(article, is_new, len(new), len(edits))


def save_change(article: models.Article) -> None:
    """Call this in the transaction that locked the article."""
    article.revision += 1
    article.save()
    threads_changed.send(models.Article, article_ids=[article.pk])


def load_thread(article: models.Article) -> tuple[threads.Thread, dict[str, int]]:
    """The thread, and each of its comments' row id by comment id."""
    same_name = ("author", "name", "text", "status", "posted", "edited", "up", "down", "pick")
    rows = article.comments.order_by("pk").values(
        "pk", "key", "parent_key", "label", "labels", "up_by", "down_by", *same_name
    )
    row_ids, comments = {}, []
    for row in rows:
        fields = dict(row)
        row_ids[row["key"]] = fields.pop("pk")
        comments.append({"id": fields.pop("key"), "parent": fields.pop("parent_key"), **fields})
    thread = threads.Thread.model_validate(
        {
            "url": article.url,
            "title": article.title,
            "text": article.text,
            "authors": article.authors,
            "published": article.published,
            "keywords": article.keywords,
            "comments": comments,
        }
    )
    return thread, row_ids


def stored_threads() -> Iterator[threads.Thread]:
    """In the order they were first stored, without holding a cursor open meanwhile."""
    last = 0
    while articles := list(models.Article.objects.filter(pk__gt=last).order_by("pk")[:50]):
        for article in articles:
            yield load_thread(article)[0]
        last = articles[-1].pk
