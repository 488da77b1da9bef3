"""A comment with all that the desk shows of it. No query here is repeated for each card."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from core.hashing import digest
from crawling.models import Article, Comment
from crawling.threads import Status
from picks.models import Decision, Delivery, Pick, Verdict
from picks.models.decision import Withdrawal
from picks.publishing.publication import PickState, state_of
from picks.publishing.records import ANONYMOUS
from ranking.models import Score


@dataclass
class Card:
    article: Article
    comment: Comment
    parent: Comment | None
    score: Score | None
    decision: Decision | None
    deliveries: list[Delivery]
    is_new: bool = False
    is_late_find: bool = False

    @property
    def is_visible(self) -> bool:
        return self.comment.status == Status.VISIBLE

    @property
    def is_approved(self) -> bool:
        return self.decision is not None and self.decision.verdict == Verdict.APPROVED

    @property
    def pick(self) -> Pick | None:
        return getattr(self.decision, "pick", None)

    @property
    def is_edited(self) -> bool:
        return self.decision is not None and self.decision.text != self.comment.text

    @property
    def has_lapsed(self) -> bool:
        came_down = self.pick is not None and self.pick.why in (
            Withdrawal.EDITED,
            Withdrawal.REMOVED,
        )
        return self.is_approved and self.is_visible and (self.is_edited or came_down)

    @property
    def is_open(self) -> bool:
        is_undecided = self.decision is None or self.decision.verdict == Verdict.LATER
        return self.is_visible and (is_undecided or self.has_lapsed)

    @property
    def text(self) -> str:
        """What a decision would be about, or else what it was about."""
        return self.decision.text if self.decision and not self.is_open else self.comment.text

    @property
    def text_hash(self) -> str:
        return digest(self.comment.text)

    @property
    def state(self) -> PickState:
        return state_of(self.pick, self.deliveries)

    @property
    def is_published(self) -> bool:
        return self.pick is not None and self.pick.withdrawn_at is None

    @property
    def failure(self) -> str:
        return next((d.error for d in self.deliveries if d.state == Delivery.State.FAILED), "")

    @property
    def quotation(self) -> str:
        byline = (self.pick and self.pick.byline) or ANONYMOUS
        link = f"\n{self.article.url}" if self.article.has_address else ""
        return f"“{self.text}”\n— {byline}, commenting on “{self.article}”{link}"


def cards_for(article: Article, comment_ids: Sequence[int]) -> list[Card]:
    comments = Comment.objects.select_related("score").in_bulk(comment_ids)
    parent_keys = {comment.parent_key for comment in comments.values()} - {""}
    parents = {
        p.key: p for p in article.comments.filter(key__in=parent_keys, status=Status.VISIBLE)
    }
    standing = Decision.objects.standing().filter(comment__in=comment_ids)
    decisions = {one.comment_id: one for one in standing.select_related("editor", "pick")}
    deliveries = defaultdict(list)
    for delivery in Delivery.objects.filter(pick__in=[one.pk for one in decisions.values()]):
        deliveries[delivery.pick_id].append(delivery)
    return [
        Card(
            article,
            comment,
            parents.get(comment.parent_key),
            getattr(comment, "score", None),
            decision := decisions.get(comment.pk),
            deliveries[decision.pk] if decision else [],
        )
        for comment in filter(None, map(comments.get, comment_ids))
    ]
