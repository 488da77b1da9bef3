"""Makes the database ready for this process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils.crypto import salted_hmac
from filelock import FileLock

from core.errors import UserError
from core.models import Installation

MIGRATION_LOCK_ID = 0x11C0_0001


def prepare() -> None:
    with being_changed():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)
        check_secret_key()


def check_secret_key() -> None:
    """Under another key, every known commenter would get a second pseudonym."""
    fingerprint = salted_hmac("iicon.installation", "", algorithm="sha256").hexdigest()
    stored, _ = Installation.objects.get_or_create(pk=1, defaults={"key_fingerprint": fingerprint})
    if stored.key_fingerprint != fingerprint:
        raise UserError(
            "This database was set up with another secret key. Set IICON_SECRET_KEY to that key, "
            f"or put back {settings.IICON_HOME / 'secret_key'}."
        )


@contextmanager
def being_changed() -> Iterator[None]:
    """One process at a time may change the tables."""
    if connection.vendor == "sqlite":
        if not (file := Path(connection.settings_dict["NAME"])).exists():
            # It holds readers' names and password hashes, and its folder may be open to others.
            file.touch(mode=0o600)
        with FileLock(settings.IICON_HOME / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK_ID])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK_ID])
