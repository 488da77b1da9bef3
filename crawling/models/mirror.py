from django.db import models

from crawling.models.content import Article
from crawling.threads import MAX_KEY_LENGTH


class Mirror(models.Model):
    """What the corpus store was last given of an article. It outlives the article until then."""

    article = models.OneToOneField(Article, models.SET_NULL, null=True, related_name="mirror")
    key = models.CharField(max_length=32)
    revision = models.PositiveIntegerField(help_text="0 asks for it to be written again.")
    source_name = models.CharField(max_length=MAX_KEY_LENGTH, db_index=True)
    has_names = models.BooleanField()
    problem = models.TextField(blank=True, help_text="Why the store refused it.")

    def __str__(self) -> str:
        return f"document {self.key}"
