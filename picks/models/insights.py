"""Counts kept as threads change, so that the insights page reads no comments."""

from django.db import models

from crawling.models import Article, Source


class Insight(models.Model):
    """A band is an index into the matching scale in `picks.insights.bands`."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True, related_name="+")
    source = models.ForeignKey(Source, models.CASCADE, related_name="+", db_index=False)
    dated = models.DateTimeField()
    is_stale = models.BooleanField(default=True)
    comments = models.PositiveIntegerField(default=0)
    replies = models.PositiveIntegerField(default=0)
    has_stand_in_time = models.BooleanField(default=False)
    wait_band = models.PositiveSmallIntegerField(null=True)
    comments_after = models.PositiveIntegerField(null=True, help_text="Null without a timed pick.")
    replies_after = models.PositiveIntegerField(default=0)
    after_0 = models.PositiveIntegerField(default=0)
    after_1 = models.PositiveIntegerField(default=0)
    after_2 = models.PositiveIntegerField(default=0)
    after_3 = models.PositiveIntegerField(default=0)
    after_4 = models.PositiveIntegerField(default=0)
    after_5 = models.PositiveIntegerField(default=0)
    after_6 = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["article"], condition=models.Q(is_stale=True), name="to_measure")
        ]

    def __str__(self) -> str:
        return f"insight into article {self.pk}"


class Crowd(models.Model):
    """A HyperLogLog sketch of who commented on one source's articles of one day."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+", db_index=False)
    dated = models.DateTimeField(help_text="Noon of that day.")
    registers = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "dated"], name="one_crowd_a_day")]

    def __str__(self) -> str:
        return f"crowd of {self.dated:%Y-%m-%d}"
