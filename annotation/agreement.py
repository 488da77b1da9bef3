"""How far a test set's annotators agree, and where they do not."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median_low
from typing import Any

from django.db.models import QuerySet

from annotation.models import Label, Role, TestSet
from crawling.threads import INFORMATIVE_FROM

CHECK_TOLERANCE = 2
LEAST_FOR_CORRELATION = 5


@dataclass(frozen=True)
class Habits:
    """A figure is None where there is too little to work it out from."""

    annotator: str
    labels: int
    bias: float | None
    with_length: float | None
    with_overlap: float | None
    checks: int
    checks_passed: int


def final_label(answer: int | None, values: Sequence[int]) -> int | None:
    if answer is not None:
        return answer
    return median_low(values) if values else None


def labels_by_item(test_set: TestSet) -> dict[int, list[int]]:
    """Without skips, practice and checks."""
    by_item = defaultdict(list)
    for item, value in _given(test_set, Role.MAIN).values_list("item", "value"):
        by_item[item].append(value)
    return by_item


def widest_disagreements(by_item: dict[int, list[int]]) -> list[int]:
    """Item ids. Labels a step apart count only if that step is across the cut."""

    def width(item: int) -> tuple[int, bool]:
        low, high = min(by_item[item]), max(by_item[item])
        return high - low, low < INFORMATIVE_FROM <= high

    return sorted((item for item in by_item if width(item) > (1, False)), key=width, reverse=True)


def habits_of_annotators(test_set: TestSet, by_item: dict[int, list[int]]) -> list[Habits]:
    main, checks = defaultdict(list), defaultdict(list)
    columns = ("item", "value", "item__words", "item__overlap")
    for name, *row in _given(test_set, Role.MAIN).values_list("annotator", *columns):
        main[name].append(row)
    for name, value, answer in _given(test_set, Role.CHECK).values_list(
        "annotator", "value", "item__answer"
    ):
        checks[name].append(abs(value - answer) <= CHECK_TOLERANCE)
    habits = []
    for name in sorted({*main, *checks}):
        items, values, words, overlaps = zip(*main[name], strict=True) if main[name] else [()] * 4
        above_others = [
            value - (sum(by_item[item]) - value) / (len(by_item[item]) - 1)
            for item, value in zip(items, values, strict=True)
            if len(by_item[item]) > 1
        ]
        bias = fmean(above_others) if above_others else None
        follows = (_rank_correlation(values, words), _rank_correlation(values, overlaps))
        habits.append(
            Habits(name, len(values), bias, *follows, len(checks[name]), sum(checks[name]))
        )
    return habits


def _given(test_set: TestSet, role: Role) -> QuerySet[Any]:
    return Label.objects.filter(item__test_set=test_set, item__role=role, value__isnull=False)


def _rank_correlation(these: Sequence[float], those: Sequence[float]) -> float | None:
    if len(these) < LEAST_FOR_CORRELATION or len(set(these)) < 2 or len(set(those)) < 2:
        return None
    from scipy.stats import spearmanr

    return float(spearmanr(these, those).statistic)
