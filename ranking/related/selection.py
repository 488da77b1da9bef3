"""Chooses the few comments that stand for a thread."""

from collections.abc import Callable
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from crawling.threads import Comment
from ranking.arrays import Array
from ranking.rankers import blend
from ranking.reading import Reading

THUMB_A, THUMB_B = 1, 10


def _by_comment(value: Callable[[Comment], float]) -> Callable[[Reading], Array]:
    return lambda reading: np.array([value(comment) for comment in reading.thread.comments])


def _thumb_ratio(comment: Comment) -> float:
    up, down = comment.up or 0, comment.down or 0
    return (up + THUMB_A) / (up + down + THUMB_B)


ORDERS: dict[str, Callable[[Reading], Array]] = {
    "informative": lambda reading: blend.score(reading).values,
    "thumbs": _by_comment(_thumb_ratio),
    "longest": _by_comment(lambda comment: len(comment.text)),
    "oldest": _by_comment(lambda c: -c.posted.timestamp() if c.posted else -np.inf),
    "newest": _by_comment(lambda c: c.posted.timestamp() if c.posted else -np.inf),
    # Ties are broken by a hash, which is random and the same every time.
    "random": _by_comment(lambda _: 0),
}


@dataclass(frozen=True)
class Selection:
    order: str = "informative"
    top: int | None = 20

    def of(self, reading: Reading, values: Array | None = None) -> list[int]:
        """Positions of visible top-level comments. `values` saves working the order out again."""
        comments = reading.thread.comments
        chosen = [
            at
            for at, c in enumerate(comments)
            if c.is_visible and not c.parent and reading.terms[at]
        ]
        if self.top is None or len(chosen) <= self.top:
            return chosen
        worth = ORDERS[self.order](reading) if values is None else values
        return sorted(chosen, key=lambda at: (-worth[at], crc32(comments[at].text.encode())))[
            : self.top
        ]


EVERY_COMMENT = Selection(top=None)
NO_COMMENT = Selection("random", 0)
