"""Articles and comments."""

from django.db import models
from django.utils.timezone import now

from crawling.addresses import MAX_URL_LENGTH, is_placeholder
from crawling.models.source import Source
from crawling.threads import MAX_KEY_LENGTH, Status


class Article(models.Model):
    source = models.ForeignKey(Source, models.PROTECT, related_name="articles")
    key = models.CharField(max_length=32, unique=True, help_text="Hash of the normalised URL.")
    url = models.URLField(max_length=MAX_URL_LENGTH)
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)
    replaced_texts = models.JSONField(default=list, help_text="Hashes of earlier titles and texts.")
    text_pasted = models.BooleanField(default=False, help_text="Then no crawl replaces it.")
    text_wanted = models.BooleanField(default=False, help_text="An editor asked for a fetch.")
    text_problem = models.TextField(blank=True, help_text="Why that fetch failed.")
    authors = models.JSONField(default=list)
    published = models.DateTimeField(null=True)
    keywords = models.JSONField(default=list)
    revision = models.PositiveIntegerField(default=0, help_text="Rises when the thread changes.")
    dated = models.DateTimeField(default=now, help_text="When published, else when first stored.")
    visible_comments = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["dated", "id"]),
            models.Index(fields=["source"], condition=models.Q(text=""), name="without_text"),
        ]

    def __str__(self) -> str:
        return self.title or self.url

    @property
    def has_address(self) -> bool:
        return not is_placeholder(self.url)


class Alias(models.Model):
    """Another address of an article: an earlier one, or one that redirects to it."""

    key = models.CharField(max_length=32, primary_key=True)
    article = models.ForeignKey(Article, models.CASCADE, related_name="aliases")

    def __str__(self) -> str:
        return f"alias of article {self.article_id}"


class Comment(models.Model):
    # The unique constraint below already indexes the article.
    article = models.ForeignKey(Article, models.CASCADE, related_name="comments", db_index=False)
    key = models.CharField(max_length=MAX_KEY_LENGTH, help_text="Its id at the source.")
    parent_key = models.CharField(
        max_length=MAX_KEY_LENGTH,
        blank=True,
        help_text="Not a foreign key: the parent may arrive later, or never.",
    )
    author = models.CharField(max_length=32, blank=True, help_text="A pseudonym.")
    name = models.CharField(max_length=MAX_KEY_LENGTH, blank=True)
    text = models.TextField(blank=True)
    replaced_texts = models.JSONField(null=True, help_text="Hashes of its earlier texts.")
    status = models.CharField(max_length=8, choices=[(s.value, s.value) for s in Status])
    posted = models.DateTimeField(null=True)
    edited = models.DateTimeField(null=True)
    up = models.PositiveIntegerField(null=True)
    down = models.PositiveIntegerField(null=True)
    up_by = models.JSONField(null=True, help_text="Voters' pseudonyms.")
    down_by = models.JSONField(null=True)
    pick = models.BooleanField(null=True, help_text="Picked at the source.")
    is_erased = models.BooleanField(null=True, help_text="If true, it never changes again.")
    platform = models.CharField(max_length=20, blank=True, help_text="Where a crawl has seen it.")
    label = models.SmallIntegerField(null=True, help_text="As imported.")
    labels = models.JSONField(null=True, help_text="Each annotator's, as imported.")
    labelled_text = models.TextField(blank=True, help_text="The text that those labels judged.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["article", "key"], name="one_comment_a_key")]
        indexes = [models.Index(fields=["article"], condition=models.Q(pick=True), name="picked")]

    def __str__(self) -> str:
        return f"comment {self.key}"
