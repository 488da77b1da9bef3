from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")

# Under the smallest limit that SQLite builds put on the values in one query.
QUERY_VALUES = 900


def in_batches(items: Iterable[Item], size: int = QUERY_VALUES) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
