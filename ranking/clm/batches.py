"""Deals the examples out into batches."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence

from core.batches import in_batches
from ranking.clm.examples import Example
from ranking.clm.recipe import Recipe


def batches_for(examples: Mapping[str, Sequence[Example]], recipe: Recipe) -> list[list[Example]]:
    """A batch holds one kind of pair: a headline among comments would be too easy a negative."""
    rng = random.Random(recipe.seed)
    batches = []
    for _ in range(recipe.epochs):
        by_kind = defaultdict(list)
        for example in even_epoch(examples, recipe.most_repeats, rng):
            by_kind[example.anchor.kind, example.positive.kind].append(example)
        epoch = [
            batch for pool in by_kind.values() for batch in in_batches(pool, recipe.batch_size)
        ]
        batches += rng.sample(epoch, len(epoch))
    return batches


def even_epoch(
    examples: Mapping[str, Sequence[Example]], most_repeats: int, rng: random.Random
) -> list[Example]:
    """As many examples as there are, an equal share from each source, shuffled.

    A source too small to fill its share within `most_repeats` leaves the rest to the others:
    repeated more, its few articles are learned by heart, and training gains nothing.
    """
    epoch: list[Example] = []
    total = sum(map(len, examples.values()))
    smallest_first = sorted(examples.values(), key=len)
    for done, pool in enumerate(smallest_first):
        share = (total - len(epoch)) // (len(smallest_first) - done)
        rounds, rest = divmod(min(share, most_repeats * len(pool)), len(pool))
        epoch += [*pool] * rounds + rng.sample(pool, rest)
    rng.shuffle(epoch)
    return epoch
