from django.conf import settings
from django.db import models

from crawling.models import Article


class RelatedMark(models.Model):
    """An editor's word on whether `other` is worth reading after `article`."""

    article = models.ForeignKey(Article, models.PROTECT, related_name="marks", db_index=False)
    other = models.ForeignKey(Article, models.PROTECT, related_name="+")
    is_related = models.BooleanField()
    is_published = models.BooleanField(help_text="Related, and both sources have been ours since.")
    editor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    marked_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["article", "other"], name="one_mark_a_pair")]

    def __str__(self) -> str:
        return f"article {self.article_id} to {self.other_id}"
