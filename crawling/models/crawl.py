"""The crawler's memory. All of it is in rows, so that a killed crawl goes on where it stopped."""

from django.db import models
from django.utils.timezone import now

from crawling.addresses import MAX_URL_LENGTH
from crawling.models.content import Article
from crawling.models.source import Source


class Host(models.Model):
    """What all workers must agree on about one site or service."""

    name = models.CharField(max_length=300, primary_key=True)
    lease = models.UUIDField(null=True)
    leased_until = models.DateTimeField(default=now)
    next_request_at = models.DateTimeField(default=now, help_text="The end of the polite delay.")
    resting_until = models.DateTimeField(default=now, help_text="The end of a backoff.")
    resting_cause = models.CharField(max_length=20, blank=True)
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    hour = models.DateTimeField(default=now)
    requests_in_hour = models.PositiveIntegerField(default=0)
    robots = models.JSONField(default=dict, help_text="Each origin's robots.txt, and its age.")
    cookies = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.name


class Crawl(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="crawls")
    started_at = models.DateTimeField(default=now)
    finished_at = models.DateTimeField(null=True)
    depth = models.PositiveSmallIntegerField()
    pages = models.PositiveIntegerField(default=0, help_text="Tried, feeds and sitemaps included.")
    pages_read = models.PositiveIntegerField(default=0)
    new_articles = models.PositiveIntegerField(default=0)
    problems = models.JSONField(default=dict, help_text="By cause: a count and the first case.")

    def __str__(self) -> str:
        return f"crawl {self.pk}"


class Link(models.Model):
    """An address that the crawler knows. The pending ones are its frontier."""

    class Kind(models.TextChoices):
        UNKNOWN = "unknown"
        LIST = "list", "Feed or sitemap"
        LISTING = "listing"
        ARTICLE = "article"
        OTHER = "other"

    source = models.ForeignKey(Source, models.CASCADE, related_name="links", db_index=False)
    key = models.CharField(max_length=32)
    url = models.CharField(max_length=MAX_URL_LENGTH)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.UNKNOWN)
    depth = models.PositiveSmallIntegerField()
    listed = models.BooleanField(default=False, help_text="Named by a feed or sitemap.")
    dated = models.DateTimeField(null=True, help_text="Its last change, by that list.")
    pending = models.BooleanField(default=True)
    turn = models.BigIntegerField(help_text="The lowest is fetched first.")
    attempts = models.PositiveSmallIntegerField(default=0)
    read_at = models.DateTimeField(null=True)
    validators = models.JSONField(default=dict, help_text="Headers for a conditional request.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="one_link_a_key")]
        indexes = [
            models.Index(
                fields=["source", "listed", "attempts", "turn", "id"],
                condition=models.Q(pending=True),
                name="frontier",
            ),
            models.Index(fields=["source", "kind"]),
        ]

    def __str__(self) -> str:
        return self.url


class Watch(models.Model):
    """Keeps one article's comments fresh."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True)
    source = models.ForeignKey(Source, models.CASCADE, related_name="watches", db_index=False)
    url = models.CharField(max_length=MAX_URL_LENGTH, help_text="Where its page was last read.")
    validators = models.JSONField(default=dict)
    page_read_at = models.DateTimeField(null=True, help_text="Null asks for another reading.")
    locator = models.JSONField(null=True, help_text="What its platform knows the thread by.")
    due_at = models.DateTimeField(default=now)
    checked_at = models.DateTimeField(null=True)
    succeeded_at = models.DateTimeField(null=True)
    failures = models.PositiveSmallIntegerField(default=0, help_text="In a row.")
    fetched = models.PositiveIntegerField(default=0)
    stated = models.PositiveIntegerField(null=True, help_text="The platform's own count.")
    cause = models.CharField(max_length=20, blank=True)
    problem = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["source", "due_at"])]

    def __str__(self) -> str:
        return f"watch on {self.url}"
