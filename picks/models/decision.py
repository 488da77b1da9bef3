from django.conf import settings
from django.db import models
from django.db.models import F, Q

from crawling.models import Article, Comment
from crawling.threads import Status


class Verdict(models.TextChoices):
    APPROVED = "approved"
    DISMISSED = "dismissed"
    LATER = "later", "Put off"


class Reason(models.TextChoices):
    ADDS_LITTLE = "adds-little", "Adds little"
    OFF_TOPIC = "off-topic", "Off topic"
    UNCIVIL = "uncivil", "Uncivil"
    SPAM = "spam", "Spam"


class Withdrawal(models.TextChoices):
    UNDONE = "undone", "An editor took it back."
    REMOVED = "removed", "It was taken down at its source."
    EDITED = "edited", "The reader has since edited it."
    WATCH_ONLY = "watch-only", "The source was made watch only."


NO_LONGER_AS_APPROVED = (
    ~Q(comment__status=Status.VISIBLE)
    | ~Q(text=F("comment__text"))
    | Q(pick__why__in=[Withdrawal.REMOVED, Withdrawal.EDITED])
)


class DecisionQuerySet(models.QuerySet["Decision"]):
    def standing(self) -> "DecisionQuerySet":
        return self.filter(undone_at=None)

    def approvals(self) -> "DecisionQuerySet":
        return self.standing().filter(verdict=Verdict.APPROVED).order_by("order", "pk")

    def picks(self) -> "DecisionQuerySet":
        return self.approvals().exclude(NO_LONGER_AS_APPROVED)

    def lapsed(self) -> "DecisionQuerySet":
        """Approvals of comments that were edited, or were taken down and are back."""
        return self.approvals().filter(NO_LONGER_AS_APPROVED, comment__status=Status.VISIBLE)


class Decision(models.Model):
    """An editor's verdict on a comment. Undoing one marks it; none is deleted."""

    article = models.ForeignKey(Article, models.PROTECT, related_name="decisions")
    comment = models.ForeignKey(Comment, models.PROTECT, related_name="decisions")
    verdict = models.CharField(max_length=10, choices=Verdict)
    reason = models.CharField(max_length=12, choices=Reason, blank=True)
    text = models.TextField(help_text="The words that the editor judged.")
    editor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    decided_at = models.DateTimeField(auto_now_add=True)
    model = models.CharField(max_length=100, blank=True, help_text="What had scored the thread.")
    position = models.PositiveSmallIntegerField(null=True, help_text="Its turn as a suggestion.")
    token = models.CharField(max_length=100, blank=True, help_text="If made through the API.")
    latest_comment = models.BigIntegerField(default=0, help_text="The thread's last row, then.")
    order = models.PositiveIntegerField(default=0, help_text="Its place among the picks.")
    undone_at = models.DateTimeField(null=True)
    undone_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )

    objects = DecisionQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        permissions = [("use_desk", "Can read threads and decide on comments")]
        constraints = [
            models.UniqueConstraint(
                fields=["comment"], condition=Q(undone_at=None), name="one_standing_decision"
            )
        ]

    def __str__(self) -> str:
        return f"{self.verdict} comment {self.comment_id}"
