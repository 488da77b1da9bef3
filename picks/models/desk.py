"""What the inbox is drawn from."""

from django.conf import settings
from django.db import models

from crawling.models import Article, Source


class Story(models.Model):
    """An article's standing on the desk. It can all be worked out again from other rows."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True)
    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    dated = models.DateTimeField(db_index=True)
    comments = models.PositiveIntegerField(default=0)
    last_comment = models.BigIntegerField(default=0, help_text="Its row, where a search starts.")
    is_ranked = models.BooleanField(default=False)
    waiting = models.PositiveSmallIntegerField(default=0)
    late_finds = models.PositiveSmallIntegerField(default=0)
    lapsed = models.PositiveIntegerField(default=0, help_text="Picks that need fresh approval.")
    later = models.PositiveIntegerField(default=0)
    picks = models.PositiveIntegerField(default=0, help_text="Made here.")
    source_picks = models.PositiveIntegerField(default=0, help_text="Made only at the source.")
    promise = models.FloatField(default=0, db_index=True)
    best_id = models.BigIntegerField(null=True, help_text="The first suggestion.")
    news_at = models.DateTimeField(null=True, help_text="When a ranking last changed the list.")
    suggested = models.JSONField(default=dict, help_text="That time, for each comment on it.")

    def __str__(self) -> str:
        return f"story {self.pk}"


class Desk(models.Model):
    """One editor's own settings."""

    editor = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    is_limited = models.BooleanField(default=False)
    sources = models.ManyToManyField(Source, related_name="+")
    seen_all_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"desk of user {self.pk}"


class Look(models.Model):
    """When an editor last had a story open."""

    editor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    article = models.ForeignKey(Article, models.CASCADE, related_name="+")
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["editor", "article"], name="one_last_look")]

    def __str__(self) -> str:
        return f"look at article {self.article_id}"
