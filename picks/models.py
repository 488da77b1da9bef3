from django.conf import settings
from django.db import models

from crawling.models import Article, Comment


class Verdict(models.TextChoices):
    APPROVED = "approved"
    DISMISSED = "dismissed"


class Reason(models.TextChoices):
    ADDS_LITTLE = "adds-little", "Adds little"
    OFF_TOPIC = "off-topic", "Off topic"
    UNCIVIL = "uncivil", "Uncivil"
    SPAM = "spam", "Spam"


class DecisionQuerySet(models.QuerySet["Decision"]):
    def standing(self) -> "DecisionQuerySet":
        return self.filter(undone_at=None)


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
                fields=["comment"], condition=models.Q(undone_at=None), name="one_standing_decision"
            )
        ]

    def __str__(self) -> str:
        return f"{self.verdict} comment {self.comment_id}"
