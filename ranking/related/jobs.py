"""Keeps each article's list of related ones current."""

import time
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone

from core.jobs.kinds import job
from core.models import Job
from crawling.models import Comment
from crawling.threads import Status
from ranking.installed import live_toolkit
from ranking.models import Relation, StoredProfile
from ranking.related.model import Relatedness
from ranking.related.profiles import SPARSE, id_of
from ranking.related.stored import look_up
from ranking.signals import lineup_changed
from ranking.text.language import language_named

KEPT = 8
LEAST_LIKENESS = 0.2
TERMS_SHOWN = 5
SLICE_SECONDS = 2
# During an import, each list would be worked out again and again as its neighbours arrived.
SCORING_BACKLOG = 50
AFTER_BACKLOG = timedelta(seconds=10)


@job(queue="crawling")
def relate_articles(_: int) -> datetime | None:
    if Job.objects.filter(kind="score_thread").exclude(due_at=None)[SCORING_BACKLOG:].exists():
        return timezone.now() + AFTER_BACKLOG
    model, ends = live_toolkit().coefficients(Relatedness), time.monotonic() + SLICE_SECONDS
    stale = StoredProfile.objects.filter(staleness__gt=0).order_by("-staleness", "-pk")
    while profile := stale.first():
        _relate(profile, model)
        if time.monotonic() > ends:
            return timezone.now()
    return None


@receiver(lineup_changed)
def _relate_with_new_model(kinds: set[str], **kwargs: Any) -> None:
    if "related" in kinds:
        StoredProfile.objects.filter(staleness=0).update(staleness=StoredProfile.LIST_IS_STALE)
        relate_articles.mark_due()


def _relate(profile: StoredProfile, model: Relatedness) -> None:
    found = [one for one in look_up(profile.pk, model, KEPT) if one.likeness >= LEAST_LIKENESS]
    others = StoredProfile.objects.in_bulk([one.article_id for one in found])
    ids = [pk for one in (profile, *others.values()) for pk in one.comment_ids]
    texts = dict(
        Comment.objects.filter(pk__in=ids, status=Status.VISIBLE).values_list("pk", "text")
    )
    relations = [
        _explained(profile, others[one.article_id], one.score, texts)
        for one in found
        if one.article_id in others
    ]
    with transaction.atomic():
        # If it has changed meanwhile, it stays stale.
        if not StoredProfile.objects.filter(pk=profile.pk, basis=profile.basis).update(staleness=0):
            return
        Relation.objects.filter(article=profile.pk).delete()
        Relation.objects.bulk_create(relations)
        if profile.staleness == StoredProfile.PROFILE_IS_NEW:
            listing_it = Relation.objects.filter(other=profile.pk).values_list("article", flat=True)
            affected = StoredProfile.objects.filter(
                pk__in=[*others, *listing_it[:KEPT]], staleness=0
            )
            affected.update(staleness=StoredProfile.LIST_IS_STALE)


def _explained(
    own: StoredProfile, other: StoredProfile, score: float, texts: Mapping[int, str]
) -> Relation:
    ours, theirs = (dict(np.frombuffer(one.terms, SPARSE).tolist()) for one in (own, other))
    words = other.words | own.words
    shared = {
        term: ours[term] * theirs[term]
        for term in ours.keys() & theirs.keys()
        if str(term) in words
    }
    strongest = sorted(shared, key=lambda term: -shared[term])[:TERMS_SHOWN]

    def linking_comment(profile: StoredProfile) -> int | None:
        language = language_named(profile.language)
        worth = {
            pk: sum(shared.get(term, 0) for term in set(map(id_of, language.terms(texts[pk]))))
            for pk in profile.comment_ids
            if pk in texts
        }
        return max(filter(worth.get, worth), key=worth.__getitem__, default=None)

    return Relation(
        article_id=own.pk,
        other_id=other.pk,
        score=score,
        terms=[words[str(term)] for term in strongest],
        own_comment=linking_comment(own),
        other_comment=linking_comment(other),
    )
