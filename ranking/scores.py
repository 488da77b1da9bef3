from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ranking.arrays import Array
from ranking.reading import Reading


@dataclass(frozen=True)
class Scores:
    """What a ranker returns. Every array has an entry a comment, in the thread's order."""

    values: Array
    """Higher is better."""
    good_enough: Array | bool = True
    """A ranker that can tell when nothing is worth suggesting says so here."""
    parts: Mapping[str, Array] = field(default_factory=dict)
    """What each signal added to the value, where the ranker can tell."""


Ranker = Callable[[Reading], Scores]
