"""How far a set has got, by person and by article."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Max, Q, QuerySet

from annotation.models import Label, Role, TestSet


@dataclass(frozen=True)
class Progress:
    comments: int
    done: int
    wanted: int


def progress_by_article(test_set: TestSet) -> dict[int, Progress]:
    counted = test_set.items.filter(role=Role.MAIN).exclude(text="").values_list("pk", "article")
    comments: Counter[int] = Counter()
    done: Counter[int] = Counter()
    for _, article, given in counted.annotate(given=Count("labels__value")):
        comments[article] += 1
        done[article] += min(given, test_set.copies)
    return {a: Progress(n, done[a], n * test_set.copies) for a, n in comments.items()}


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
