import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db.utils import ConnectionHandler

from core.sqlite import base


@pytest.mark.parametrize(
    ("gives_way_for", "order"),
    [(60, ["page", "job"]), (0, ["job", "page"])],
    ids=["a page overtakes a job", "but not for ever"],
)
def test_who_writes_first(tmp_path, monkeypatch, django_db_blocker, gives_way_for, order):
    monkeypatch.setattr(base, "JOBS_GIVE_WAY_SECONDS", gives_way_for)
    file = tmp_path / "turns.sqlite3"
    databases = {"default": {"ENGINE": "core.sqlite", "NAME": file, "OPTIONS": {"timeout": 60}}}
    connections = ConnectionHandler(databases)

    def write(who):
        with closing(connections["default"]) as connection:
            connection.serves_pages = who == "page"
            connection.cursor().execute("INSERT INTO writers VALUES (%s)", [who])

    with closing(sqlite3.connect(file)) as importer, django_db_blocker.unblock():
        importer.executescript(
            "PRAGMA journal_mode=WAL; CREATE TABLE writers (who); BEGIN IMMEDIATE"
        )
        with ThreadPoolExecutor() as pool:
            for who in ("job", "page"):
                pool.submit(write, who)
                time.sleep(0.5)
            importer.commit()
        assert [who for (who,) in importer.execute("SELECT who FROM writers")] == order
