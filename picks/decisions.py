"""Every change that an editor can make."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone

from core.hashing import digest
from crawling.models import Article, Comment
from crawling.signals import articles_merging
from crawling.threads import Status
from picks.models import Decision, Reason, Verdict
from ranking.models import Score, Scoring


class Refused(Exception):
    """Nothing was changed. The message tells the editor why."""


@transaction.atomic
def decide(comment_id: int, editor: User, verdict: Verdict, seen_text_hash: str) -> None:
    comment = Comment.objects.select_for_update().get(pk=comment_id)
    if earlier := Decision.objects.standing().filter(comment=comment).first():
        if (earlier.editor, earlier.verdict) == (editor, verdict):
            return
        raise Refused(f"{earlier.editor} has already {earlier.verdict} this comment.")
    if comment.status != Status.VISIBLE:
        raise Refused("This comment is no longer visible at its source.")
    if digest(comment.text) != seen_text_hash:
        raise Refused("The reader has edited this comment. Please read it again.")
    model = Scoring.objects.filter(pk=comment.article_id).values_list("model", flat=True).first()
    Decision.objects.create(
        article_id=comment.article_id,
        comment=comment,
        verdict=verdict,
        text=comment.text,
        editor=editor,
        model=model or "",
        position=Score.objects.filter(pk=comment_id).values_list("position", flat=True).first(),
    )


def undo(decision: Decision, editor: User) -> None:
    Decision.objects.standing().filter(pk=decision.pk).update(
        undone_at=timezone.now(), undone_by=editor
    )


def give_reason(decision: Decision, reason: Reason) -> None:
    dismissal = Decision.objects.standing().filter(pk=decision.pk, verdict=Verdict.DISMISSED)
    if not dismissal.update(reason=reason):
        raise Refused("That dismissal has been undone.")


@receiver(articles_merging)
def _move_decisions(kept: Article, dropped: Article, twins: dict[int, int], **kwargs: Any) -> None:
    """Where both copies of a comment were decided, the kept article's decision stands."""
    for decision in Decision.objects.filter(article=dropped):
        decision.article = kept
        decision.comment_id = twins.get(decision.comment_id, decision.comment_id)
        rivals = Decision.objects.standing().filter(article=kept, comment=decision.comment_id)
        if rivals.exists():
            decision.undone_at = decision.undone_at or timezone.now()
        decision.save()
