"""Gathers comments by article on disk, since a flat file may list them in any order."""

import json
import sqlite3
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, Self


class Spool:
    def __init__(self) -> None:
        # SQLite keeps a nameless database in memory while it is small, and deletes it on closing.
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE records (article INTEGER, record TEXT)")
        self._articles: dict[str, int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: Any) -> None:
        self._database.close()

    def add(self, article: str, record: Any) -> None:
        number = self._articles.setdefault(article, len(self._articles))
        self._database.execute("INSERT INTO records VALUES (?, ?)", (number, json.dumps(record)))

    def groups(self) -> Iterator[tuple[str, list[Any]]]:
        """Articles and their records, both in the order of the file."""
        names = list(self._articles)
        rows = self._database.execute("SELECT article, record FROM records ORDER BY article, rowid")
        for number, group in groupby(rows, itemgetter(0)):
            yield names[number], [json.loads(record) for _, record in group]
