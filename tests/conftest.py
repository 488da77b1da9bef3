import json
import os

import pytest
from django.conf import settings as django_settings
from django.contrib.auth.models import User

from crawling.formats.files import ThreadFiles
from crawling.models import Source
from iicon_site.roles import save_user
from iicon_site.sample import sample_threads
from ranking.encoder.base import EncoderUnavailable, base_encoder
from ranking.encoder.vectors import MemoryVectors
from ranking.toolkit import Toolkit
from tests.support.installation import Installation
from tests.support.needs import missing, shared_file
from tests.support.servers import PostgreSQL, Redis

pytest_plugins = [
    "tests.support.browser",
    "tests.support.checkpoints",
    "tests.support.site",
    "tests.support.wordpress",
]


@pytest.fixture(scope="session")
def encoder():
    try:
        return base_encoder(django_settings.IICON_CACHE)
    except EncoderUnavailable as error:
        missing(str(error))


@pytest.fixture(scope="session")
def shared_vectors():
    return MemoryVectors()


@pytest.fixture
def toolkit(encoder, shared_vectors, tmp_path):
    return Toolkit(django_settings.IICON_CACHE, tmp_path / "models", shared_vectors)


@pytest.fixture(autouse=True)
def models_folder(settings, tmp_path):
    settings.IICON_MODELS = tmp_path / "models"
    settings.IICON_BACKUPS = tmp_path / "backups"
    return settings.IICON_MODELS


@pytest.fixture(scope="session")
def sample():
    return sample_threads()


@pytest.fixture(scope="session")
def picked_sample(sample):
    """The sample, with its well-liked long comments picked."""

    def judged(comment):
        return comment.model_copy(update={"pick": comment.up > 20 and len(comment.text) > 300})

    return [thread.with_comments(map(judged, thread.comments)) for thread in sample]


@pytest.fixture
def log_in(db, client):
    def as_role(role, name=None):
        user = User(username=name or role)
        save_user(user, role, "unused")
        client.force_login(user)
        return user

    return as_role


@pytest.fixture
def source(db):
    return Source.objects.create(name="Ours", ours=True)


@pytest.fixture
def thread_file(tmp_path):
    def write(*threads, name="threads.jsonl"):
        records = (t if isinstance(t, dict) else t.model_dump(mode="json") for t in threads)
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def data():
    return lambda name: shared_file(f"data/{name}.jsonl")


@pytest.fixture(scope="session")
def real_threads(data):
    return lambda name: list(ThreadFiles([data(name)]))


@pytest.fixture
def iicon(tmp_path):
    """A fresh installation, driven through real processes."""
    installation = Installation(tmp_path / "home")
    yield installation
    installation.stop()


@pytest.fixture
def redis_server():
    with Redis() as server:
        yield server


@pytest.fixture
def postgresql():
    with PostgreSQL() as server:
        yield server


def pytest_sessionstart():
    # Workers lower their own priority, and would otherwise starve behind the other tests.
    os.nice(15)


def pytest_runtest_setup():
    if os.environ.get("TEST_ON_POSTGRESQL") and not django_settings.DATABASE_URL:
        missing("PostgreSQL is not installed")


def pytest_collection_modifyitems(items):
    """The second run, on PostgreSQL, is of the tests that use Django's connection."""
    if os.environ.get("TEST_ON_POSTGRESQL"):
        items[:] = [
            item
            for item in items
            if item.get_closest_marker("django_db")
            or {"db", "transactional_db"} & {*item.fixturenames}
        ]
