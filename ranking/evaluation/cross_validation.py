"""Models for each fold, so that every article is scored by one that never saw it."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from ranking.reading import Sources
from ranking.splits import fold_of

FOLDS = 5

Model = TypeVar("Model")


def by_fold(
    sources: Sources, fit: Callable[[Sources], Model], seed: int = 0
) -> Iterator[tuple[Model, Sources]]:
    """Each fold's articles, with a model fitted on all the others."""

    def part(fold: int, *, inside: bool) -> Sources:
        return {
            name: [r for r in readings if (fold_of(r.key, FOLDS, seed) == fold) == inside]
            for name, readings in sources.items()
        }

    for fold in range(FOLDS):
        unseen = part(fold, inside=True)
        if any(unseen.values()):
            yield fit(part(fold, inside=False)), unseen
