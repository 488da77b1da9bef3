"""A thread is scored again at each new comment, and the rest of its texts are as they were."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

Result = TypeVar("Result")

# Together they bound the memory. The longest threads fit, and so do nearly all comments.
TEXTS_REMEMBERED = 12_000
LONGEST_REMEMBERED = 5_000


def remembered(work: Callable[[str], Result]) -> Callable[[str], Result]:
    """For a pure function of one text, whose result no caller can change."""
    cached = lru_cache(TEXTS_REMEMBERED)(work)

    @wraps(work)
    def look_up(text: str) -> Result:
        return cached(text) if len(text) <= LONGEST_REMEMBERED else work(text)

    return look_up
