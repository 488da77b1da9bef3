"""Drops whatever was worked out from an erased comment. Scoring the thread again rebuilds it."""

from collections import Counter
from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from crawling.models import Article, Comment
from crawling.signals import comments_erased, people_erased
from ranking.models import Correction, Posting, Relation, Score, StoredProfile, Vector
from ranking.stored import StoredCorpus


@receiver(comments_erased)
def _forget_comments(article: Article, comments: list[Comment], **kwargs: Any) -> None:
    Correction.objects.filter(comment__in=comments).update(text="")
    Score.objects.filter(comment__in=comments).delete()
    StoredCorpus().count(article, Counter(), Counter())
    listing_it = Relation.objects.filter(other=article).values("article")
    StoredProfile.objects.filter(pk__in=listing_it, staleness=0).update(
        staleness=StoredProfile.LIST_IS_STALE
    )
    Relation.objects.filter(Q(article=article) | Q(other=article)).delete()
    for derived in (Posting, StoredProfile):
        derived.objects.filter(article=article).delete()


@receiver(people_erased)
def _forget_loose_vectors(**kwargs: Any) -> None:
    """Those made for training or a test set, of which nothing says whose words they were."""
    Vector.objects.filter(article=None).delete()
