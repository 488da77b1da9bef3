"""How far a set has got, by person and by article."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Max, Q, QuerySet

from annotation.models import Item, Label, Role, TestSet


@dataclass
class Progress:
    comments: int = 0
    done: int = 0
    wanted: int = 0


def progress_by_article(test_set: TestSet) -> dict[int, Progress]:
    return _progress_by("article", test_set.items.all())


def progress_by_set() -> dict[int, Progress]:
    return _progress_by("test_set", Item.objects.all())


def _progress_by(field: str, items: QuerySet[Item]) -> dict[int, Progress]:
    counted = items.filter(role=Role.MAIN).exclude(text="")
    rows = counted.values_list("pk", field, "test_set__copies").annotate(Count("labels__value"))
    groups: dict[int, Progress] = defaultdict(Progress)
    for _, group, copies, given in rows:
        groups[group].comments += 1
        groups[group].done += min(given, copies)
        groups[group].wanted += copies
    return dict(groups)


def total_of(by_article: dict[int, Progress]) -> Progress:
    parts = by_article.values()
    return Progress(
        *(sum(getattr(p, name) for p in parts) for name in ("comments", "done", "wanted"))
    )


def progress_by_person(test_set: TestSet) -> QuerySet[Any, Any]:
    answered = Label.objects.filter(item__test_set=test_set).exclude(answered_at=None)
    is_real = ~Q(item__role=Role.PRACTICE)
    return (
        answered.values("annotator")
        .annotate(
            labelled=Count("value", filter=is_real),
            skips=Count("pk", filter=is_real & Q(skipped=True)),
            latest=Max("answered_at"),
        )
        .order_by("annotator")
    )
