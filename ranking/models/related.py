"""What related articles are found from, and the lists found. All of it can be worked out again."""

from django.db import models

from crawling.models import Article


class StoredProfile(models.Model):
    LIST_IS_STALE, PROFILE_IS_NEW = 1, 2

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True, related_name="+")
    staleness = models.PositiveSmallIntegerField(default=PROFILE_IS_NEW)
    corpus_size = models.BigIntegerField(db_index=True, help_text="Comments stored, when made.")
    basis = models.CharField(max_length=32, help_text="A hash of the words it was made from.")
    language = models.CharField(max_length=8)
    meaning = models.BinaryField()
    commenters = models.BinaryField()
    up_voters = models.BinaryField()
    down_voters = models.BinaryField()
    comment_terms = models.BinaryField()
    content_terms = models.BinaryField()
    terms = models.BinaryField(help_text="The strongest first.")
    words = models.JSONField(help_text="How its strongest terms were written.")
    comment_ids = models.JSONField(help_text="The comments that stand for the thread.")

    class Meta:
        indexes = [
            models.Index(
                fields=["staleness", "article"], condition=models.Q(staleness__gt=0), name="stale"
            )
        ]

    def __str__(self) -> str:
        return f"profile of article {self.pk}"


class Posting(models.Model):
    """One of an article's strongest terms."""

    key = models.BigIntegerField()
    weight = models.FloatField()
    article = models.ForeignKey(Article, models.CASCADE, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["key", "weight", "article"])]

    def __str__(self) -> str:
        return f"term {self.key} of article {self.article_id}"


class Relation(models.Model):
    article = models.ForeignKey(Article, models.CASCADE, related_name="relations")
    other = models.ForeignKey(Article, models.CASCADE, related_name="+")
    score = models.FloatField()
    terms = models.JSONField()
    own_comment = models.BigIntegerField(null=True)
    other_comment = models.BigIntegerField(null=True)

    def __str__(self) -> str:
        return f"article {self.article_id} to {self.other_id}"
