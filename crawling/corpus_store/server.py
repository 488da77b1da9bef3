"""A RethinkDB database with a table a source and a document a thread."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from urllib.parse import unquote, urlsplit

from django.utils.text import slugify
from rethinkdb import RethinkDB, errors

from core.batches import in_batches
from core.errors import UserError
from core.hashing import digest
from crawling.threads import Thread

r = RethinkDB()

CONNECT_SECONDS = 10
# RethinkDB stores no longer array.
LONGEST_ARRAY = 100_000


class Unavailable(UserError):
    pass


class Refused(Exception):
    """Of one document."""


def table_of(source_name: str) -> str:
    """Only letters, digits, `_` and `-` are allowed, so a hash tells like names apart."""
    return f"{slugify(source_name.replace('.', ' '))[:40]}_{digest(source_name)[:8]}".replace(
        "-", "_"
    )


class Server:
    def __init__(self, connection: Any, database: str) -> None:
        self._connection, self.database = connection, database

    def tables(self) -> list[str]:
        exists = self.database in self._run(r.db_list())
        return self._run(r.db(self.database).table_list()) if exists else []

    def create(self, table: str) -> None:
        """Two callers at once would both succeed, so only the one mirroring job calls this."""
        if self.database not in self._run(r.db_list()):
            self._run(r.db_create(self.database))
        self._run(r.db(self.database).table_create(table))

    def put(self, source_name: str, key: str, thread: Thread) -> None:
        record = thread.model_dump(mode="json", exclude_defaults=True)
        first, *more = list(in_batches(record.get("comments", ()), LONGEST_ARRAY)) or [[]]
        record |= {"id": key, "source": source_name, "comments": first}
        # As text, which the driver sends far faster than it builds a query from the parts.
        document = r.json(json.dumps(record | ({"more_comments": more} if more else {})))
        try:
            result = self._run(
                self._table(table_of(source_name)).insert(document, conflict="replace")
            )
        except (errors.ReqlQueryLogicError, errors.ReqlResourceLimitError) as error:
            raise Refused(error.message) from None
        if result["errors"]:
            raise Refused(result["first_error"])

    def delete(self, table: str, key: str) -> None:
        self._run(self._table(table).get(key).delete())

    def records(self, table: str) -> Iterator[dict[str, Any]]:
        """As lines of a thread file, with `id` and `source` besides."""
        for record in self._run(self._table(table).order_by(index="id")):
            for more in record.pop("more_comments", ()):
                record["comments"] += more
            yield record

    def _table(self, table: str) -> Any:
        return r.db(self.database).table(table)

    def _run(self, query: Any) -> Any:
        return query.run(self._connection)


@contextmanager
def connected(url: str) -> Iterator[Server]:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise Unavailable("The RethinkDB address has a host or port that cannot be read.") from None
    try:
        connection = r.connect(
            host=parts.hostname,
            port=port,
            user=unquote(parts.username or "admin"),
            password=unquote(parts.password or ""),
            timeout=CONNECT_SECONDS,
        )
        with closing(connection):
            yield Server(connection, parts.path.strip("/") or "iicon")
    # Only `message`: the whole error quotes the query, and with it readers' words.
    except errors.ReqlError as error:
        cause = " ".join(error.message.split())
        raise Unavailable(f"RethinkDB at {parts.hostname} cannot be used: {cause}") from None
