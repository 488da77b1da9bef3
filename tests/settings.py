"""The product's settings, in a data folder of the test run's own."""

import atexit
import os
import shutil
import tempfile
from contextlib import ExitStack

from tests.support.servers import PostgreSQL

SERVICES = ("DATABASE_URL", "REDIS_URL", "RETHINKDB_URL")

for name in (*SERVICES, *(n for n in os.environ if n.startswith("IICON_"))):
    if name != "IICON_CACHE":
        os.environ.pop(name, None)
os.environ["IICON_HOME"] = tempfile.mkdtemp(prefix="iicon-tests-")
atexit.register(shutil.rmtree, os.environ["IICON_HOME"], ignore_errors=True)

if os.environ.get("TEST_ON_POSTGRESQL") and PostgreSQL.is_installed():
    running = ExitStack()
    atexit.register(running.close)
    url = running.enter_context(PostgreSQL()).new_database()
    os.environ |= {"DATABASE_URL": url, "IICON_SECRET_KEY": "for tests"}

from iicon_site.settings import *  # noqa: E402, F403

if os.environ.pop("DATABASE_URL", None):
    del os.environ["IICON_SECRET_KEY"]
else:
    # A file, since threads cannot share SQLite's in-memory database as they do the real one.
    DATABASES["default"]["TEST"] = {"NAME": IICON_HOME / "tests.sqlite3"}  # noqa: F405
IICON_FETCH_ALLOW = ["127.0.0.1"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
