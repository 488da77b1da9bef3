from django.conf import settings
from django.db import models

from crawling.models import Article, Comment
from ranking.screening import FLAGGED_FROM

MAX_TERM_LENGTH = 64
IS_FLAGGED = models.Q(uncivil__gte=FLAGGED_FROM) | models.Q(spam__gte=FLAGGED_FROM)


class Vector(models.Model):
    encoder = models.CharField(max_length=200)
    text_hash = models.CharField(max_length=32)
    values = models.BinaryField()
    article = models.ForeignKey(
        Article,
        models.CASCADE,
        null=True,
        db_constraint=False,
        related_name="+",
        help_text="Whose scoring made it. It goes when the thread no longer has that text.",
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["encoder", "text_hash"], name="one_vector_a_text")
        ]

    def __str__(self) -> str:
        return f"{self.encoder} {self.text_hash}"


class TermCount(models.Model):
    """How often a term occurs in all stored threads. The empty term counts them all."""

    term = models.CharField(max_length=MAX_TERM_LENGTH, primary_key=True)
    occurrences = models.BigIntegerField()
    comments = models.BigIntegerField(default=0, help_text="How many comments have it.")

    def __str__(self) -> str:
        return self.term


class CountedTerms(models.Model):
    """What one thread has added to TermCount, so that counting it again adds only the change."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True)
    counts = models.JSONField(default=dict)
    comment_counts = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"terms of article {self.pk}"


class Scoring(models.Model):
    """The last time that a thread was scored."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True)
    revision = models.PositiveIntegerField(help_text="The article's, at the time.")
    model = models.CharField(max_length=100)
    note = models.TextField(blank=True, help_text="What the editor should know was left out.")
    mean = models.FloatField(default=0)
    spread = models.FloatField(default=1, help_text="The scores' standard deviation.")

    def __str__(self) -> str:
        return f"scoring of article {self.pk}"


class Score(models.Model):
    comment = models.OneToOneField(Comment, models.CASCADE, primary_key=True)
    article = models.ForeignKey(Article, models.CASCADE, related_name="scores", db_index=False)
    value = models.FloatField()
    uncivil = models.FloatField()
    spam = models.FloatField()
    pasted = models.BooleanField()
    is_corrected = models.BooleanField(default=False, help_text="An editor set its warnings.")
    fingerprint = models.CharField(max_length=32, blank=True, db_index=True)
    position = models.PositiveSmallIntegerField(null=True, help_text="Its turn to be suggested.")
    reasons = models.JSONField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["article", "position"]),
            models.Index(fields=["article", "value"]),
            models.Index(fields=["article"], condition=IS_FLAGGED, name="flagged"),
        ]

    def __str__(self) -> str:
        return f"score of comment {self.pk}"

    @property
    def warnings(self) -> list[str]:
        how = "Marked as" if self.is_corrected else "May be"
        found = {
            f"{how} uncivil": self.uncivil >= FLAGGED_FROM,
            f"{how} spam": self.spam >= FLAGGED_FROM and not self.pasted,
            "Same text posted more than once": self.pasted,
        }
        return [warning for warning, applies in found.items() if applies]


class Correction(models.Model):
    """An editor's word on a comment's warning. The latest holds, while the text is the same."""

    comment = models.ForeignKey(Comment, models.PROTECT, related_name="corrections")
    warning = models.CharField(max_length=8, blank=True, help_text="uncivil, spam, or blank.")
    text = models.TextField(help_text="The words that the editor judged.")
    editor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"correction of comment {self.comment_id}"


class Ordering(models.Model):
    """A thread as another ranker than the live one sorts it, worked out when an editor asks."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="+", db_index=False)
    ranker = models.CharField(max_length=20)
    revision = models.PositiveIntegerField(null=True, help_text="Null until it is worked out.")
    comment_ids = models.JSONField(default=list)
    problem = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["article", "ranker"], name="one_ordering")]

    def __str__(self) -> str:
        return f"article {self.article_id} by {self.ranker}"
