"""Takes a commenter's name and words out of everything that is stored. Verdicts are kept."""

from collections.abc import Iterable, Set
from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from core.jobs.kinds import job
from crawling.erasure.marks import UNSIGNED, mark_of, without_voters
from crawling.models import Article, Comment, Erasure
from crawling.search import purge_index
from crawling.signals import comments_erased, erasure_asked, people_erased
from crawling.store import save_change
from crawling.threads import Status

BLANK = {
    **dict.fromkeys(("author", "name", "text", "labelled_text"), ""),
    **dict.fromkeys(("replaced_texts", "pick")),
    "status": Status.REMOVED.value,
    "is_erased": True,
}


@transaction.atomic
def ask_to_erase(marks: Iterable[str], asked_by: str) -> None:
    """From here on, nothing more of theirs is stored."""
    Erasure.objects.bulk_create(
        [Erasure(mark=mark, asked_by=asked_by) for mark in marks],
        update_conflicts=True,
        unique_fields=["mark"],
        update_fields=["is_done"],
    )
    erase_commenters.mark_due()
    erasure_asked.send(Erasure)


@job(queue="crawling")
def erase_commenters(_: int) -> datetime | None:
    waiting = Erasure.objects.filter(is_done=False)
    if not (marks := set(waiting.values_list("mark", flat=True))):
        return None
    # Until none is found, since a thread that was being stored at the time may have been missed.
    while article_ids := _articles_with(marks):
        for article_id in article_ids:
            _erase_within(article_id, marks)
    with transaction.atomic():
        people_erased.send(Erasure, marks=marks)
    purge_index()
    waiting.filter(mark__in=marks).update(is_done=True)
    return timezone.now()


def _articles_with(marks: Set[str]) -> set[int]:
    suspects = Q(author__in=marks) | Q(up_by__isnull=False) | Q(down_by__isnull=False)
    if any(mark.startswith(UNSIGNED) for mark in marks):
        suspects |= Q(author="", is_erased=None)
    rows = Comment.objects.filter(suspects).values_list(
        "article", "article__key", "key", "author", "is_erased", "up_by", "down_by"
    )
    return {
        article_id
        for article_id, article_key, key, author, is_erased, up_by, down_by in rows.iterator()
        if (not is_erased and mark_of(author, article_key, key) in marks)
        or not marks.isdisjoint([*(up_by or ()), *(down_by or ())])
    }


@transaction.atomic
def _erase_within(article_id: int, marks: Set[str]) -> None:
    if (
        article := Article.objects.select_for_update(no_key=True).filter(pk=article_id).first()
    ) is None:
        return
    erased = []
    for comment in article.comments.defer("text", "labelled_text"):
        changes: dict[str, object] = {
            side: without_voters(voters, marks)
            for side in ("up_by", "down_by")
            if not marks.isdisjoint(voters := getattr(comment, side) or ())
        }
        if mark_of(comment.author, article.key, comment.key) in marks:
            # An annotator's note may quote the comment.
            labels = [{f: v for f, v in one.items() if f != "note"} for one in comment.labels or ()]
            changes |= {**BLANK, "labels": labels or None}
            erased.append(comment)
        if changes:
            Comment.objects.filter(pk=comment.pk).update(**changes)
    comments_erased.send(Comment, article=article, comments=erased)
    article.visible_comments = article.comments.filter(status=Status.VISIBLE).count()
    save_change(article)
