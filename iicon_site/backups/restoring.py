"""Rebuilds an installation from a backup, in one transaction."""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from core import installation
from core.errors import UserError
from core.jobs import presence
from core.models import Installation, Job, Process
from crawling.erasure.erasing import ask_to_erase, erase_commenters
from crawling.erasure.marks import erased_marks
from crawling.models import Erasure, Mirror, Source
from iicon_site.backups import ledger, tables
from iicon_site.backups.writing import MANIFEST, MODELS, SECRET_KEY, Manifest, table_member
from iicon_site.home import replace_secret_key

OWN_TABLES = tuple(f"{app}_" for app in (*tables.APPS, "axes", "django"))


def restore(path: Path, *, replace: bool) -> Manifest:
    with _checked(path) as (archive, manifest), installation.being_changed():
        key = archive.read(SECRET_KEY).decode()
        _check_that_it_may_be_replaced(path, key, replace)
        erased = ledger.marks_in(settings.IICON_BACKUPS) | ledger.marks_in(path.parent)
        erased |= erased_marks() if _has_rows(Erasure) else set()
        # Written first, as the database is about to forget them.
        ledger.add(erased)
        with connection.constraint_checks_disabled(), transaction.atomic():
            _load(archive, manifest)
            call_command("migrate", verbosity=0)
            _settle(erased)
        if not settings.IICON_SECRET_KEY:
            replace_secret_key(settings.IICON_HOME, key)
        settings.SECRET_KEY = key
        shutil.rmtree(settings.IICON_MODELS, ignore_errors=True)
        trained = [name for name in archive.namelist() if name.startswith(f"{MODELS}/")]
        archive.extractall(settings.IICON_MODELS.parent, trained)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
    erase_commenters.work(0)
    return manifest


@contextmanager
def _checked(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Every byte is read and checked before anything is changed."""
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
            needed = {SECRET_KEY, *map(table_member, manifest.columns)}
            if archive.testzip() or not needed <= set(archive.namelist()):
                raise BadZipFile
        except (BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError, zlib.error):
            raise UserError(
                f"{path} is damaged, or is no IICON backup. Nothing was changed."
            ) from None
        if not set(manifest.migrations) <= MigrationLoader(None).graph.nodes.keys():
            raise UserError(
                f"{path} was made by a later IICON ({manifest.version}). Upgrade first."
            )
        yield archive, manifest


def _check_that_it_may_be_replaced(path: Path, key: str, replace: bool) -> None:
    if settings.IICON_SECRET_KEY not in ("", key):
        raise UserError(
            "The backup was made with another secret key. Set IICON_SECRET_KEY to what "
            f"`unzip -p {path} {SECRET_KEY}` prints."
        )
    if _has_rows(Process) and (running := presence.alive().first()):
        raise UserError(f"IICON is running ({running}). Stop it on every machine first.")
    if not replace and (_has_rows(Source) or _has_rows(User)):
        raise UserError(
            "This installation is not empty. With --replace, all that it holds is lost."
        )


def _has_rows(model: type[models.Model]) -> bool:
    exists = model._meta.db_table in connection.introspection.table_names()
    return exists and model._base_manager.exists()


def _load(archive: ZipFile, manifest: Manifest) -> None:
    """Into the tables as they were then, so that the usual migrations bring them up to date."""
    cascade = "CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            if table.startswith(OWN_TABLES):
                cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)} {cascade}")
        then = MigrationExecutor(connection).migrate(manifest.migrations).apps
        loaded = [then.get_model(label) for label in manifest.columns]
        for model, (label, columns) in zip(loaded, manifest.columns.items(), strict=True):
            with archive.open(table_member(label)) as lines:
                tables.load(model, columns, lines)
        for statement in connection.ops.sequence_reset_sql(no_style(), loaded):
            cursor.execute(statement)
        connection.check_constraints()


def _settle(erased: set[str]) -> None:
    # What was pending then may since have been sent, or withdrawn.
    Installation.objects.update(deliveries_paused=True)
    Job.objects.update(lease=None, leased_until=None, queued_at=None)
    Mirror.objects.update(revision=0)
    if since := erased - erased_marks():
        ask_to_erase(since, "a restore")
