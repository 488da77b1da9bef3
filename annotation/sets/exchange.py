"""A test set as threads and as a table, and back."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db import transaction
from django.db.models import Prefetch
from django.utils import timezone

from annotation.agreement import final_label
from annotation.models import Item, Label, Role, SetArticle, TestSet
from annotation.sets.building import copy_thread, without_hidden_or_erased
from core.errors import UserError
from crawling.threads import AnnotatorLabel, Comment, Thread

CSV_HEADER = (
    *("article", "title", "comment", "parent", "text", "annotator", "label", "skipped", "note"),
    *("guide", "final_label", "adjudicated", "role", "posted", "up", "down", "pick"),
    *("article_date", "article_text"),
)


def threads_of(test_set: TestSet) -> Iterator[tuple[SetArticle, Thread, list[int]]]:
    """Each article with its thread and item ids, without practice or erased comments."""
    answered = Prefetch("labels", Label.objects.exclude(answered_at=None).order_by("pk"))
    for article in test_set.articles.filter(is_practice=False).order_by("pk"):
        items = list(article.items.exclude(text="").order_by("pk").prefetch_related(answered))
        facts = {name: getattr(article, name) for name in ("url", "title", "text", "published")}
        yield article, Thread(**facts, comments=tuple(map(_comment, items))), [i.pk for i in items]


def csv_rows(test_set: TestSet) -> Iterator[list[object]]:
    """A row for each label or skip, and one for a comment that has neither."""
    for _, thread, _ in threads_of(test_set):
        article_text = thread.text
        for comment in (c for c in thread.comments if c.field("role") != Role.CONTEXT):
            for given in comment.labels or [AnnotatorLabel()]:
                yield [
                    *(thread.url, thread.title, comment.id, comment.parent, comment.text),
                    *(given.annotator, given.label, given.skipped or None, given.note, given.guide),
                    *(comment.label, comment.field("adjudicated"), comment.field("role")),
                    *(comment.posted, comment.up, comment.down, comment.pick),
                    *(thread.published, article_text),
                ]
                article_text = ""


@transaction.atomic
def import_set(name: str, threads: Iterable[Thread]) -> TestSet:
    """It arrives frozen, as its annotators need not be people with a login here."""
    test_set = TestSet.objects.create(name=name, state=TestSet.State.FROZEN, copies=1)
    now = timezone.now()
    for thread in threads:
        thread = without_hidden_or_erased(thread)
        items = copy_thread(test_set, thread, _imported_fields)
        Label.objects.bulk_create(
            Label(
                item=item,
                annotator=given.annotator or f"annotator {number}",
                answered_at=now,
                value=given.label,
                **given.model_dump(include={"skipped", "note", "guide"}),
            )
            for item, comment in zip(items, thread.comments, strict=True)
            for number, given in enumerate(comment.labels or (), start=1)
        )
        test_set.copies = max([test_set.copies, *(len(_values(c.labels)) for c in thread.comments)])
    if not test_set.items.exclude(role=Role.CONTEXT).exists():
        raise UserError("That file has no labels.")
    test_set.save()
    return test_set


def _comment(item: Item) -> Comment:
    labels = tuple(
        AnnotatorLabel(
            annotator=one.annotator,
            label=one.value,
            skipped=one.skipped,
            note=one.note,
            guide=one.guide,
        )
        for one in item.labels.all()
    )
    same_name = ("author", "text", "posted", "up", "down", "pick", "role")
    is_adjudicated = item.role == Role.MAIN and item.answer is not None
    return Comment(
        id=item.key,
        parent=item.parent_key,
        label=final_label(item.answer, _values(labels)),
        labels=labels or None,
        **{name: getattr(item, name) for name in same_name},
        **({"adjudicated": True} if is_adjudicated else {}),
    )


def _imported_fields(comment: Comment) -> dict[str, Any]:
    is_labelled = comment.labels or comment.label is not None
    role = comment.field("role")
    if role == Role.CHECK and comment.label is not None:
        return {"role": role, "answer": comment.label}
    is_plain = comment.label == final_label(None, _values(comment.labels))
    return {
        "role": Role.MAIN if is_labelled or role == Role.MAIN else Role.CONTEXT,
        "answer": None if is_plain and not comment.field("adjudicated") else comment.label,
    }


def _values(labels: Iterable[AnnotatorLabel] | None) -> list[int]:
    return [given.label for given in labels or () if given.label is not None]
