"""Reads the right answers from a field of the comments."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.errors import UserError
from crawling.threads import INFORMATIVE_FROM, Thread
from ranking.arrays import Array

USUAL_FIELDS = ("label", "pick", "constructive")
STRICTER_CUTS = (4, 5, 6, 7)


@dataclass(frozen=True)
class Truth:
    field: str
    cut: float
    """A comment is positive from this value up."""
    unmarked: float
    """The value of a comment without the field; NaN leaves it out."""

    @property
    def stricter_cuts(self) -> tuple[int, ...]:
        return STRICTER_CUTS if self.field == "label" else ()

    def values(self, thread: Thread) -> Array:
        marks = (comment.field(self.field) for comment in thread.comments)
        return np.array([self.unmarked if mark is None else mark for mark in marks], dtype=float)


def find_truth(threads: Sequence[Thread], field: str | None, cut: float | None) -> Truth | None:
    """Without a `field`, the first usual one that the threads have, if any."""
    for name in [field] if field else USUAL_FIELDS:
        marks = []
        for thread in threads:
            for comment in thread.comments:
                mark = comment.field(name)
                if isinstance(mark, int | float) and abs(mark) < 1e300:
                    marks.append(mark)
                elif mark is not None:
                    raise UserError(
                        f'"{name}" must be a number, true or false, but comment {comment.id!r} of '
                        f"{thread.url} has {mark!r:.60}."
                    )
        if marks:
            is_share = name != "label" and all(0 <= mark <= 1 for mark in marks)
            # Files often mark only the comments that have a quality.
            only_yes = name == "pick" or all(mark is True for mark in marks)
            usual_cut = 0.5 if is_share else INFORMATIVE_FROM
            return Truth(name, usual_cut if cut is None else cut, 0.0 if only_yes else math.nan)
    if field:
        raise UserError(f'No comment has the field "{field}".')
    return None
