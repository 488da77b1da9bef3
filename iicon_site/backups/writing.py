"""A backup is a zip file: the tables, the secret key, any models put in place by hand."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from io import BufferedWriter
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from pydantic import BaseModel

from core.version import VERSION
from iicon_site.backups import tables
from ranking.lineups import files_put_in_by_hand

MANIFEST, SECRET_KEY, MODELS = "manifest.json", "secret_key", "models"
UNFINISHED = ".unfinished"


class Manifest(BaseModel):
    version: str
    made_at: datetime
    migrations: list[tuple[str, str]]
    columns: dict[str, list[str]]


def table_member(label: str) -> str:
    return f"tables/{label}.jsonl"


def write_backup(path: Path) -> None:
    """It appears under its name only once it is whole, and only its owner can read it."""
    draft = NamedTemporaryFile(dir=path.parent, prefix=path.name, suffix=UNFINISHED, delete=False)  # noqa: SIM115
    try:
        with draft:
            with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive, _one_moment():
                _fill(archive)
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(path)
    finally:
        Path(draft.name).unlink(missing_ok=True)


def _fill(archive: ZipFile) -> None:
    leaves = MigrationLoader(None).graph.leaf_nodes()
    manifest = Manifest(
        version=VERSION,
        made_at=timezone.now(),
        migrations=[leaf for leaf in leaves if leaf[0] in tables.APPS],
        columns={one._meta.label_lower: tables.columns_of(one) for one in tables.kept_models()},
    )
    archive.writestr(MANIFEST, manifest.model_dump_json())
    archive.writestr(SECRET_KEY, settings.SECRET_KEY)
    for model in tables.kept_models():
        member: Any = archive.open(table_member(model._meta.label_lower), "w", force_zip64=True)
        with BufferedWriter(member, tables.BYTES_AT_ONCE) as lines:
            lines.writelines(tables.lines_of(model))
    for path in files_put_in_by_hand():
        archive.write(path, Path(MODELS, path.relative_to(settings.IICON_MODELS)))


@contextmanager
def _one_moment() -> Iterator[None]:
    """Every read sees the database as it was at the first, and no writer has to wait."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
            return
        # Not `atomic`, which here takes the write lock.
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
