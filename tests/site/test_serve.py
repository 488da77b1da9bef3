import os
import signal
import socket
import stat

import pytest
import redis
import requests

from tests.support.servers import is_listening, wait_until
from tests.support.threads import plus

pytestmark = pytest.mark.usefixtures("encoder")

UP_TO_DATE = (
    "ranking_scoring s JOIN crawling_article a ON a.id = article_id AND a.revision = s.revision"
)


def test_real_threads_imported_while_it_runs_are_all_scored(iicon, data):
    iicon.start()
    [totals] = iicon.records("import", data("globe"), data("nyt-2015"), data("yahoo"))
    iicon.wait_for_jobs()
    assert iicon.count(UP_TO_DATE) == totals["articles"] == 14
    assert iicon.count("ranking_score") == totals["comments"]
    assert "Traceback" not in iicon.log


def test_it_tells_how_to_make_the_admin_replaces_a_killed_worker_and_stops_everything(
    iicon, thread_file, sample
):
    site = iicon.start()
    assert "adduser NAME --role admin" in iicon.log
    assert requests.get(f"{site}/static/iicon/base.css", timeout=10).ok
    for private in ("secret_key", "iicon.sqlite3"):
        assert stat.S_IMODE((iicon.home / private).stat().st_mode) == 0o600

    iicon.wait_for_jobs()
    [worker] = (pid for pid, command in iicon.children().items() if command.endswith("scoring"))
    os.kill(worker, signal.SIGKILL)
    iicon.run("import", thread_file(sample[0]))
    wait_until(lambda: iicon.count(UP_TO_DATE))

    children = iicon.children()
    iicon.stop()
    assert (iicon.server.returncode, len(children)) == (0, 7)
    assert not is_listening(int(site.rpartition(":")[2]))
    for pid in children:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)

    assert "Password: " in iicon.run("adduser", "ada", "--role", "admin").stdout
    iicon.start()
    assert "adduser" not in iicon.log


def test_the_same_jobs_run_on_redis_and_postgresql(
    iicon, redis_url, postgresql_url, thread_file, sample
):
    iicon.env |= {
        "REDIS_URL": redis_url,
        "DATABASE_URL": postgresql_url,
        "IICON_SECRET_KEY": "k" * 50,
    }
    iicon.start()
    for threads in (sample[:4], [plus(sample[0], "One more.")]):
        iicon.run("import", thread_file(*threads))
        iicon.wait_for_jobs()
        assert iicon.count(UP_TO_DATE) == 4
    assert iicon.count("ranking_score") == iicon.count("crawling_comment")
    assert iicon.count("django_tasks_database_dbtaskresult") == 0
    assert redis.Redis.from_url(redis_url).zcard("rq:finished:scoring") >= 5
    iicon.stop()
    assert "Traceback" not in iicon.log


def test_a_port_in_use_is_one_clear_error(iicon):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert (
            "another --port"
            in iicon.run("serve", "--port", taken.getsockname()[1], status=1).stderr
        )


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("DATABASE_URL", "postgres://127.0.0.1:1/iicon", "set IICON_SECRET_KEY too"),
        ("REDIS_URL", "redis://127.0.0.1:1", "REDIS_URL cannot be used"),
        ("IICON_RANKER", "best", "There is no ranker 'best'"),
        ("IICON_URL", "iicon.example", "IICON_URL must be"),
        ("IICON_TIME_ZONE", "Mars/Olympus", "IICON_TIME_ZONE must be"),
    ],
)
def test_a_bad_setting_is_one_clear_error(iicon, setting, value, cause):
    iicon.env[setting] = value
    assert cause in iicon.run("serve", "--port", 0, status=1, timeout=60).stderr


def test_a_process_with_another_secret_key_refuses_to_start(iicon):
    iicon.run("export")
    iicon.env["IICON_SECRET_KEY"] = "another"
    assert "another secret key" in iicon.run("serve", "--port", 0, status=1, timeout=60).stderr
