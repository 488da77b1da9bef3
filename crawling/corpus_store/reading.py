"""Reads a corpus store back, as `import` reads files."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from core.errors import UserError
from core.output import tell
from crawling.corpus_store.server import connected
from crawling.formats.reading import BadLine, thread_or_bad_line
from crawling.threads import MAX_KEY_LENGTH, Thread


class StoreThreads:
    def __init__(self, url: str) -> None:
        self._url = url
        self.bad_lines = 0

    def by_source(self) -> Iterator[tuple[str, Iterator[Thread]]]:
        for name, group in groupby(self._threads(), key=lambda pair: pair[0]):
            yield name, (thread for _, thread in group)

    def _threads(self) -> Iterator[tuple[str, Thread]]:
        with connected(self._url) as server:
            if not (tables := server.tables()):
                raise UserError(f"RethinkDB has no tables in a database named {server.database}.")
            for table in tables:
                for record in server.records(table):
                    item = thread_or_bad_line(Path(table), f"document {record['id']}", record)
                    if isinstance(item, BadLine):
                        self.bad_lines += 1
                        tell(str(item))
                    else:
                        yield str(record.get("source") or table)[:MAX_KEY_LENGTH], item
