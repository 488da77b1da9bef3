"""Every change that an editor can make, at the desk or through the API."""

from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max
from django.dispatch import receiver
from django.utils import timezone

from core.hashing import digest
from crawling.models import Article, Comment
from crawling.signals import articles_merging, comments_erased
from crawling.store import id_range
from crawling.threads import Status
from picks import stories
from picks.insights.measuring import measure_again
from picks.models import Decision, Delivery, Pick, Reason, Verdict
from picks.models.decision import Withdrawal
from picks.publishing import publication
from ranking.jobs import score_thread
from ranking.models import Correction, Score, Scoring


class Refused(Exception):
    """Nothing was changed. The message tells the editor why."""


@dataclass(frozen=True)
class Seen:
    """The comment as it was shown. A ranking that came later did not suggest it."""

    text_hash: str
    model: str | None = None
    position: int | None = None


@transaction.atomic
def decide(
    comment_id: int, editor: User, verdict: Verdict, seen: Seen, token: str = ""
) -> Decision:
    comment = _locked(comment_id)
    earlier = Decision.objects.standing().filter(comment=comment).first()
    if earlier and not _may_be_replaced(earlier, verdict):
        if (earlier.editor, earlier.verdict) == (editor, verdict):
            return earlier
        raise Refused(
            f"{earlier.editor} has already {earlier.get_verdict_display().lower()} this comment."
        )
    _check_unchanged(comment, seen.text_hash)
    if earlier:
        _undo(earlier, editor)
    model, position = _suggested_by(comment, seen)
    thread = comment.article
    last_place = thread.decisions.approvals().aggregate(last=Max("order", default=0))["last"]
    decision = Decision.objects.create(
        article=thread,
        comment=comment,
        verdict=verdict,
        text=comment.text,
        editor=editor,
        token=token,
        model=model,
        position=position,
        latest_comment=id_range(thread)[1],
        order=earlier.order if earlier and earlier.verdict == verdict else last_place + 1,
    )
    if verdict == Verdict.APPROVED:
        publication.publish(decision)
        measure_again([thread.pk])
    stories.summarise(thread.pk)
    return decision


@transaction.atomic
def undo(decision: Decision, editor: User) -> None:
    _locked(decision.comment_id)
    _undo(decision, editor)
    measure_again([decision.article_id])
    stories.summarise(decision.article_id)


def give_reason(decision: Decision, reason: Reason) -> None:
    dismissal = Decision.objects.standing().filter(pk=decision.pk, verdict=Verdict.DISMISSED)
    if not dismissal.update(reason=reason):
        raise Refused("That dismissal has been undone.")


@transaction.atomic
def move(decision: Decision, step: int) -> None:
    """One place up (-1) or down (1) among its article's picks."""
    _locked(decision.comment_id)
    picks = list(Decision.objects.filter(article=decision.article_id).picks())
    if decision in picks:
        at = picks.index(decision)
        picks.insert(max(0, at + step), picks.pop(at))
        for place, pick in enumerate(picks, start=1):
            pick.order = place
        Decision.objects.bulk_update(picks, ["order"])


@transaction.atomic
def set_warning(comment_id: int, editor: User, warning: str, text_hash: str) -> None:
    """`warning` is "uncivil", "spam", or "" to clear it."""
    comment = _locked(comment_id)
    _check_unchanged(comment, text_hash)
    Correction.objects.create(comment=comment, warning=warning, text=comment.text, editor=editor)
    # It shows at once, and the new ranking then decides whether the comment is suggested.
    Score.objects.filter(pk=comment_id).update(
        uncivil=float(warning == "uncivil"),
        spam=float(warning == "spam"),
        pasted=False,
        is_corrected=True,
        **({"position": None} if warning else {}),
    )
    score_thread.mark_due([comment.article_id])
    stories.summarise(comment.article_id)


def _locked(comment_id: int) -> Comment:
    """By its article, as a crawl locks it, so that the text cannot change under a decision."""
    articles = Article.objects.select_for_update(of=["self"], no_key=True).defer("text")
    article = articles.select_related("source").get(comments=comment_id)
    return article.comments.get(pk=comment_id)


def _check_unchanged(comment: Comment, text_hash: str) -> None:
    if comment.status != Status.VISIBLE:
        raise Refused("This comment is no longer visible at its source.")
    if digest(comment.text) != text_hash:
        raise Refused("The reader has edited this comment. Please read it again.")


def _may_be_replaced(earlier: Decision, verdict: Verdict) -> bool:
    if earlier.verdict != Verdict.APPROVED:
        return earlier.verdict == Verdict.LATER != verdict
    if not Decision.objects.picks().filter(pk=earlier.pk).exists():
        return True
    # It was approved while its source was watch only, and is now to be published.
    is_unpublished = not Pick.objects.live().filter(pk=earlier.pk).exists()
    return verdict == Verdict.APPROVED and earlier.article.source.ours and is_unpublished


def _suggested_by(comment: Comment, seen: Seen) -> tuple[str, int | None]:
    if seen.model is not None:
        return seen.model, seen.position
    model = Scoring.objects.filter(pk=comment.article_id).values_list("model", flat=True).first()
    return model or "", Score.objects.filter(pk=comment.pk).values_list(
        "position", flat=True
    ).first()


def _undo(decision: Decision, editor: User | None) -> None:
    standing = Decision.objects.standing().filter(pk=decision.pk)
    standing.update(undone_at=timezone.now(), undone_by=editor)
    publication.withdraw(Pick.objects.filter(pk=decision.pk), Withdrawal.UNDONE)


@receiver(articles_merging)
def _move_decisions(kept: Article, dropped: Article, twins: dict[int, int], **kwargs: Any) -> None:
    """Where both copies of a comment were decided, the kept article's decision stands."""
    for decision in Decision.objects.filter(article=dropped):
        comment_id = twins.get(decision.comment_id, decision.comment_id)
        if Decision.objects.standing().filter(article=kept, comment=comment_id).exists():
            _undo(decision, None)
        Decision.objects.filter(pk=decision.pk).update(article=kept, comment=comment_id)
    if not kept.source.ours:
        publication.withdraw(Pick.objects.filter(decision__article=kept), Withdrawal.WATCH_ONLY)


@receiver(comments_erased)
def _forget_words(comments: list[Comment], **kwargs: Any) -> None:
    picks = Pick.objects.filter(decision__comment__in=comments)
    publication.withdraw(picks, Withdrawal.REMOVED)
    picks.update(byline="")
    Delivery.objects.filter(pick__in=picks).update(error="")
    Decision.objects.filter(comment__in=comments).update(text="")
