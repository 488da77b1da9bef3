"""The one place where threads are written to the database, and read back."""

from collections.abc import Iterator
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


@transaction.atomic
def store_thread(thread: threads.Thread, source: models.Source) -> Stored:
    """Safe to repeat. An article that is already stored stays with its first source."""
    article, is_new = models.Article.objects.select_for_update().get_or_create(
        key=article_key(thread.url), defaults={"source": source, "url": thread.url}
    )
    if article.source_id != source.pk:
        source = article.source

    comments = {} if is_new else {comment.key: comment for comment in article.comments.all()}
    new, changed = [], 0
    for comment in thread.comments:
        if (row := comments.get(comment.id)) is None:
            row = models.Comment(article=article, **merging.comment_fields(source, comment))
            comments[comment.id] = row
            new.append(row)
        elif changes := merging.comment_changes(source, row, comment):
            models.Comment.objects.filter(pk=row.pk).update(**changes)
            row.status = changes.get("status", row.status)
            changed += 1
    models.Comment.objects.bulk_create(new, batch_size=1000)

    changes = merging.article_changes(article, thread)
    if is_new or new or changed or changes:
        for field, value in changes.items():
            setattr(article, field, value)
        article.visible_comments = sum(row.status == Status.VISIBLE for row in comments.values())
        article.dated = article.published or article.dated
        article.revision += 1
        article.save()
        threads_changed.send(models.Article, article_ids=[article.pk])
    return Stored(article, is_new, len(new), changed)


def load_thread(article: models.Article) -> tuple[threads.Thread, dict[str, int]]:
    """The thread, and each of its comments' row id by comment id."""
    same_name = ("author", "name", "text", "status", "posted", "edited", "up", "down", "pick")
    rows = article.comments.order_by("pk").values(
        "pk", "key", "parent_key", "label", "labels", *same_name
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
