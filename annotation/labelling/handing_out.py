"""Gives each comment to the right number of different annotators."""

import random
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import BigIntegerField, Exists, F, Func, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Cast
from django.utils import timezone

from annotation.models import Item, Label, Role, TestSet
from annotation.sets.building import SHUFFLE_PRIME
from annotation.sets.changes import lock_open

# After this, a comment that someone left open may go to another.
HELD_FOR = timedelta(hours=1)


def labels_of(user: User, test_set: TestSet) -> QuerySet[Label]:
    return Label.objects.filter(user=user, item__test_set=test_set).order_by("pk")


def left_for(user: User, test_set: TestSet) -> QuerySet[Item]:
    """A skip takes no place, so a skipped comment goes on to someone else."""
    has_place = Q(value__isnull=False) | Q(
        answered_at=None, handed_at__gt=timezone.now() - HELD_FOR
    )
    on_item = Label.objects.filter(item=OuterRef("pk"))
    taken = on_item.filter(has_place).exclude(user=user).annotate(n=Func(F("pk"), function="COUNT"))
    mine = on_item.filter(user=user).exclude(answered_at=None)
    to_label = test_set.items.filter(role__in=[Role.MAIN, Role.CHECK, Role.PRACTICE]).exclude(
        text=""
    )
    return to_label.alias(taken=Subquery(taken.values("n"))).filter(
        ~Exists(mine), ~Q(role=Role.MAIN) | Q(taken__lt=test_set.copies)
    )


@transaction.atomic
def next_for(user: User, set_id: int) -> Label | None:
    """The comment that they have open, or else a new one. None when nothing is left for them."""
    test_set = lock_open(set_id)
    left, mine = left_for(user, test_set), labels_of(user, test_set)
    if held := mine.filter(answered_at=None).first():
        if left.filter(pk=held.item_id).exists():
            mine.filter(pk=held.pk).update(handed_at=timezone.now())
            return held
        held.delete()
    # Multiplying by their own number gives each annotator an order of their own.
    own = random.Random(f"{user.pk} {set_id}").randrange(1, SHUFFLE_PRIME)
    shuffled = left.order_by(Cast("shuffle", BigIntegerField()) * own % SHUFFLE_PRIME)
    ids = shuffled.values_list("pk", flat=True)
    last_article = mine.values_list("item__article", flat=True).last()
    # One article at a time, so that each is read once.
    item = (
        ids.filter(role=Role.PRACTICE).first()
        or (last_article and ids.filter(article=last_article).first())
        or ids.first()
    )
    return Label.objects.create(item_id=item, user=user, annotator=user.username) if item else None


@transaction.atomic
def answer(label: Label, value: int | None, note: str, guide: int) -> None:
    """None is a skip. Sent twice, it is still one label."""
    lock_open(label.item.test_set_id)
    label.value, label.skipped, label.note, label.guide = value, value is None, note, guide
    label.answered_at = timezone.now()
    label.save()
