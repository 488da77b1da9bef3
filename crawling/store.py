"""The one place where threads are written to the database, and read back."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from django.db import transaction
from django.db.models import Count, Max, Min
from django.utils import timezone

from core.batches import in_batches
from core.bulk import insert_rows
from crawling import merging, models, threads
from crawling.addresses import article_key
from crawling.erasure.marks import censored, erased_marks
from crawling.signals import threads_changed
from crawling.threads import Status


@dataclass(frozen=True)
class Stored:
    article: models.Article
    is_new: bool
    is_changed: bool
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


def store_thread(
    thread: threads.Thread, source: models.Source, crawled: Crawled | None = None
) -> Stored:
    """Safe to repeat. An article that is already stored stays with its first source."""
    return store_threads([(thread, source)], crawled)[0]


@transaction.atomic(savepoint=False)
def store_threads(
    some: Sequence[tuple[threads.Thread, models.Source]],
    crawled: Crawled | None = None,
    *,
    in_bulk: bool = False,
) -> list[Stored]:
    keys = [article_key(thread.url) for thread, _ in some]
    aliased = dict(models.Alias.objects.filter(pk__in=keys).values_list("pk", "article__key"))
    # Read afresh, in case one has just been made watch only.
    source_with = cache(lambda pk: models.Source.objects.get(pk=pk))
    marks, results = erased_marks(), []
    for key, (thread, source) in zip(keys, some, strict=True):
        first = {"source": source, "url": thread.url, **_first_fields(thread)}
        article, is_new = models.Article.objects.select_for_update(no_key=True).get_or_create(
            key=aliased.get(key, key), defaults=first
        )
        article.source = source_with(article.source_id)
        results.append(
            _merge(censored(thread, article.source, article.key, marks), article, is_new, crawled)
        )
    if changed := {stored.article.pk: None for stored in results if stored.is_changed}:
        threads_changed.send(models.Article, article_ids=[*changed], in_bulk=in_bulk)
    return results


def _first_fields(thread: threads.Thread) -> merging.Changes:
    return {
        **merging.article_changes(models.Article(), thread, crawled=False),
        "revision": 1,
        "dated": thread.published or timezone.now(),
        "visible_comments": _visible_in(thread),
    }


def _visible_in(thread: threads.Thread) -> int:
    return sum(comment.is_visible for comment in thread.comments)


def _merge(
    thread: threads.Thread, article: models.Article, is_new: bool, crawled: Crawled | None
) -> Stored:
    platform, gone = (crawled.platform, crawled.gone) if crawled else ("", ())
    named = [] if is_new else {*gone, *(comment.id for comment in thread.comments)}
    known = {
        row.key: row for keys in in_batches(named) for row in article.comments.filter(key__in=keys)
    }
    new, edits = [], {}
    for comment in thread.comments:
        if (row := known.get(comment.id)) is None:
            new.append(merging.comment_fields(article.source, comment))
        elif changes := merging.comment_changes(article.source, row, comment, platform):
            edits[row.pk] = changes
    for key in gone:
        if key in known and known[key].status != Status.REMOVED:
            edits[known[key].pk] = {"status": Status.REMOVED.value}
    for pk, changes in edits.items():
        models.Comment.objects.filter(pk=pk).update(**changes)
    if new:
        rows = ((article.pk, platform, *fields.values()) for fields in new)
        insert_rows(models.Comment, ["article", "platform", *new[0]], rows)
    changes = merging.article_changes(article, thread, crawled=crawled is not None)
    is_changed = bool(is_new or new or edits or changes)
    # A new article was made with its count, which is wrong only if a comment was censored.
    is_counted = is_new and article.visible_comments == _visible_in(thread)
    if is_changed and not is_counted:
        vars(article).update(changes)
        article.visible_comments = article.comments.filter(status=Status.VISIBLE).count()
        article.dated = article.published or article.dated
        article.revision += 1
        article.save()
    return Stored(article, is_new, is_changed, len(new), len(edits))


def save_change(article: models.Article) -> None:
    """Call this in the transaction that locked the article."""
    article.revision += 1
    article.save()
    threads_changed.send(models.Article, article_ids=[article.pk])


def id_range(article: models.Article) -> tuple[int, int]:
    """Of its comments' rows."""
    # Without the count, PostgreSQL may walk the whole table in the order of its ids.
    ids = article.comments.aggregate(Count("pk"), a=Min("pk", default=0), b=Max("pk", default=0))
    return ids["a"], ids["b"]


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
