"""A table as lines of JSON, the same from either database."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import IO, Any
from uuid import UUID

from django.apps import apps
from django.db import models

from core.bulk import insert_rows

APPS = ("annotation", "auth", "contenttypes", "core", "crawling", "picks", "ranking")
# Migrating makes the first four again, and vectors are encoded again when they are next needed.
LEFT_OUT = (
    *("auth.group_permissions", "auth.permission", "auth.user_user_permissions"),
    *("contenttypes.contenttype", "core.process", "ranking.vector"),
)
PARSERS: dict[str, Callable[[str], Any]] = {
    "BinaryField": b64decode,
    "DateTimeField": datetime.fromisoformat,
    "UUIDField": UUID,
}
BYTES_AT_ONCE = 4_000_000


def kept_models() -> list[type[models.Model]]:
    return [
        model
        for app in APPS
        for model in apps.get_app_config(app).get_models(include_auto_created=True)
        if model._meta.label_lower not in LEFT_OUT
    ]


def columns_of(model: type[models.Model]) -> list[str]:
    return [field.name for field in model._meta.fields]


def lines_of(model: type[models.Model]) -> Iterator[bytes]:
    is_bulky = any(isinstance(field, models.BinaryField) for field in model._meta.fields)
    rows = model._base_manager.order_by("pk").values_list(*columns_of(model))
    encode = json.JSONEncoder(default=_as_text, ensure_ascii=False, separators=(",", ":")).encode
    return (f"{encode(row)}\n".encode() for row in rows.iterator(20 if is_bulky else 2_000))


def load(model: type[models.Model], columns: Sequence[str], lines: IO[bytes]) -> None:
    kinds = [model._meta.get_field(name).get_internal_type() for name in columns]
    parsed = [(at, PARSERS[kind]) for at, kind in enumerate(kinds) if kind in PARSERS]
    while rows := [json.loads(line) for line in lines.readlines(BYTES_AT_ONCE)]:
        for row in rows:
            for at, parse in parsed:
                row[at] = None if row[at] is None else parse(row[at])
        insert_rows(model, columns, rows)


def _as_text(value: datetime | UUID | bytes | memoryview) -> str:
    return str(value) if isinstance(value, datetime | UUID) else b64encode(value).decode()
