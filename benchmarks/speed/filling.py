"""Brings a freshly imported installation to where hours of scoring would have.

The scores are random, but for the two long threads, which a worker scores.
"""

import random

from django.contrib.auth.models import User
from django.db import transaction

from annotation.models import TestSet
from annotation.sets.building import build_set
from core.batches import in_batches
from core.bulk import insert_rows
from core.hashing import digest
from core.models import Job
from crawling.models import Article
from picks import decisions
from picks.models import Verdict
from picks.stories import summarise
from ranking.installed import live_model_name, live_toolkit
from ranking.jobs import SUGGESTIONS_KEPT
from ranking.models import Score, Scoring

SCORE_FIELDS = "comment article value uncivil spam pasted is_corrected fingerprint position reasons"
REASONS = {"paragraph": 1, "adds": ["some", "new", "words"], "signals": ["Goes into detail"]}
LONG_FROM = 2_000


def fill() -> None:
    model, editor = live_model_name(live_toolkit()), User.objects.get()
    ordinary = Article.objects.filter(visible_comments__lt=LONG_FROM).defer("text")
    for articles in in_batches(list(ordinary), 500):
        with transaction.atomic():
            rows = []
            for article in articles:
                ids = list(article.comments.values_list("pk", flat=True))
                for place, pk in enumerate(random.sample(ids, len(ids)), start=1):
                    is_kept = place <= min(SUGGESTIONS_KEPT, len(ids) / 3)
                    screening = (random.random() ** 20, 0, False, False, digest(str(pk)))
                    suggestion = (place, REASONS) if is_kept else (None, None)
                    rows.append((pk, article.pk, -place, *screening, *suggestion))
            insert_rows(Score, SCORE_FIELDS.split(), rows)
            Scoring.objects.bulk_create(
                Scoring(article=one, revision=one.revision, model=model) for one in articles
            )
            for article in articles:
                if article.pk % 10 == 0 and (comment := article.comments.first()):
                    seen = decisions.Seen(digest(comment.text))
                    decisions.decide(comment.pk, editor, Verdict.APPROVED, seen)
                summarise(article.pk, is_news=True)
    Job.objects.filter(kind="score_thread", target__in=ordinary.values("pk")).delete()
    chosen = list(ordinary.filter(visible_comments__range=(80, 120)).values_list("pk", flat=True))
    build_set.work(
        TestSet.objects.create(name="Set", recipe={"articles": chosen[:50], "method": "all"}).pk
    )
