from django.db import models

from crawling.models import Article, Comment
from ranking.screening import FLAGGED_FROM

MAX_TERM_LENGTH = 64


class Vector(models.Model):
    encoder = models.CharField(max_length=200)
    text_hash = models.CharField(max_length=32)
    values = models.BinaryField()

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

    def __str__(self) -> str:
        return self.term


class CountedTerms(models.Model):
    """What one thread has added to TermCount, so that counting it again adds only the change."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True)
    counts = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"terms of article {self.pk}"


class Scoring(models.Model):
    """The last time that a thread was scored."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True)
    revision = models.PositiveIntegerField(help_text="The article's, at the time.")
    model = models.CharField(max_length=100)
    note = models.TextField(blank=True, help_text="What the editor should know was left out.")

    def __str__(self) -> str:
        return f"scoring of article {self.pk}"


class Score(models.Model):
    comment = models.OneToOneField(Comment, models.CASCADE, primary_key=True)
    article = models.ForeignKey(Article, models.CASCADE, related_name="scores", db_index=False)
    value = models.FloatField()
    uncivil = models.FloatField()
    spam = models.FloatField()
    pasted = models.BooleanField()
    fingerprint = models.CharField(max_length=32, blank=True, db_index=True)
    position = models.PositiveSmallIntegerField(null=True, help_text="Its turn to be suggested.")
    reasons = models.JSONField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["article", "position"]),
            models.Index(fields=["article", "value"]),
        ]

    def __str__(self) -> str:
        return f"score of comment {self.pk}"

    @property
    def warnings(self) -> list[str]:
        found = {
            "May be uncivil": self.uncivil >= FLAGGED_FROM,
            "May be spam": self.spam >= FLAGGED_FROM and not self.pasted,
            "Same text posted more than once": self.pasted,
        }
        return [warning for warning, applies in found.items() if applies]
