"""A test set holds its own copy of every text, so nothing that is crawled later can change it."""

from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils.timezone import now

from crawling.addresses import MAX_URL_LENGTH
from crawling.models import Article
from crawling.threads import MAX_KEY_LENGTH


class Guide(models.Model):
    version = models.PositiveIntegerField(primary_key=True)
    text = models.TextField()
    written_by = models.CharField(max_length=150, blank=True)
    written_at = models.DateTimeField(default=now)

    def __str__(self) -> str:
        return f"version {self.version}"


class TestSet(models.Model):
    class State(models.TextChoices):
        BUILDING = "building", "Being made"
        OPEN = "open"
        FROZEN = "frozen"
        FAILED = "failed"

    # Its name would otherwise make pytest take it for a test.
    __test__ = False

    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=now)
    state = models.CharField(max_length=10, choices=State, default=State.BUILDING)
    problem = models.TextField(blank=True)
    recipe = models.JSONField(default=dict, help_text="How its comments are chosen.")
    copies = models.PositiveSmallIntegerField(default=3, help_text="Annotators for each comment.")
    folds_article = models.BooleanField(default=False)
    for_training = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
        permissions = [
            ("label", "Can label comments"),
            ("manage", "Can make test sets, evaluate rankers and train models"),
        ]

    def __str__(self) -> str:
        return self.name


class SetArticle(models.Model):
    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="articles")
    article = models.ForeignKey(Article, models.SET_NULL, null=True, related_name="+")
    url = models.CharField(max_length=MAX_URL_LENGTH)
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)
    published = models.DateTimeField(null=True)
    language = models.CharField(max_length=8, blank=True)
    is_practice = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.title or self.url


class Role(models.TextChoices):
    MAIN = "main"
    CHECK = "check"
    PRACTICE = "practice"
    # Not labelled, but there for rankers to rank and for replies to refer to.
    CONTEXT = "context"


class Item(models.Model):
    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="items", db_index=False)
    article = models.ForeignKey(SetArticle, models.CASCADE, related_name="items", db_index=False)
    role = models.CharField(max_length=10, choices=Role)
    key = models.CharField(max_length=MAX_KEY_LENGTH)
    parent_key = models.CharField(max_length=MAX_KEY_LENGTH, blank=True)
    author = models.CharField(max_length=32, blank=True)
    text = models.TextField(blank=True)
    posted = models.DateTimeField(null=True)
    up = models.PositiveIntegerField(null=True)
    down = models.PositiveIntegerField(null=True)
    pick = models.BooleanField(null=True)
    words = models.PositiveIntegerField()
    overlap = models.FloatField(help_text="The share of its terms that the article has too.")
    shuffle = models.PositiveIntegerField()
    answer = models.SmallIntegerField(null=True, help_text="Adjudicated, or known in advance.")
    answered_by = models.CharField(max_length=150, blank=True)
    explanation = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["article", "key"], name="one_item_a_key")]
        indexes = [models.Index(fields=["test_set", "role", "article"])]

    def __str__(self) -> str:
        return f"item {self.key}"


class Label(models.Model):
    """Made when a comment is handed to an annotator, and filled in when they answer."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="labels", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    annotator = models.CharField(max_length=MAX_KEY_LENGTH, help_text="Their name, at the time.")
    token = models.UUIDField(default=uuid4, unique=True, help_text="Tells the browser nothing.")
    handed_at = models.DateTimeField(default=now)
    answered_at = models.DateTimeField(null=True)
    value = models.SmallIntegerField(null=True)
    skipped = models.BooleanField(default=False)
    note = models.TextField(blank=True)
    guide = models.PositiveIntegerField(null=True, help_text="The version that they had.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "user"], name="one_label_a_person")]

    def __str__(self) -> str:
        return f"label of item {self.item_id}"
