"""Inserts many rows at once. `bulk_create` spends most of its time making model instances."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

from core.batches import in_batches

# SQLite takes 32,766 values in a statement.
VALUES_AT_ONCE = 30_000
NEED_CONVERTING = (models.DateTimeField, models.JSONField, models.UUIDField)


def insert_rows(
    model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Each row has a value for each named field. Any field left out must allow null."""
    connection = connections[DEFAULT_DB_ALIAS]
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    special = [(at, field) for at, field in enumerate(fields) if isinstance(field, NEED_CONVERTING)]

    def converted(row: Sequence[Any]) -> list[Any]:
        values = list(row)
        for at, field in special:
            if values[at] is not None:
                values[at] = field.get_db_prep_save(values[at], connection)
        return values

    columns = ", ".join(connection.ops.quote_name(field.column) for field in fields)
    target = f"{model._meta.db_table} ({columns})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(converted(row))
            return
        # Many rows to a statement, since the search index is flushed at the end of each.
        marks = f"({','.join(['%s'] * len(fields))})"
        for batch in in_batches(rows, VALUES_AT_ONCE // len(fields)):
            values = [value for row in batch for value in converted(row)]
            cursor.execute(f"INSERT INTO {target} VALUES {','.join([marks] * len(batch))}", values)
