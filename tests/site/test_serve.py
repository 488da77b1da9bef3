import os
import signal
import socket
import stat
import time
from contextlib import closing
from http.client import HTTPConnection

import pytest
import redis
import requests

from ranking.blend.model import Blend
from tests.support.installation import Installation
from tests.support.servers import free_port, is_listening, wait_until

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
    one, other = (pid for pid, command in iicon.children().items() if command.endswith("scoring"))
    for worker in (one, other):
        os.kill(worker, signal.SIGKILL)
    iicon.run("import", thread_file(sample[0]))
    wait_until(lambda: iicon.count(UP_TO_DATE))

    children = iicon.children()
    iicon.stop()
    assert (iicon.server.returncode, len(children)) == (0, 8)
    assert not is_listening(int(site.rpartition(":")[2]))
    for pid in children:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)

    assert "Password: " in iicon.run("adduser", "ada", "--role", "admin").stdout
    iicon.start()
    assert "adduser" not in iicon.log


def test_a_connection_left_idle_is_still_answered(iicon):
    address = iicon.start().removeprefix("http://")
    with closing(HTTPConnection(address)) as connection:
        # Past the two seconds after which gunicorn would close it by default.
        for pause in (0, 3.5):
            time.sleep(pause)
            connection.request("GET", "/login/")
            assert b"Password" in connection.getresponse().read()


def test_a_model_trained_on_one_machine_is_used_by_a_worker_on_another(
    iicon, redis_server, postgresql, thread_file, picked_sample, tmp_path
):
    iicon.use(postgresql, redis_server)
    iicon.run("import", thread_file(*picked_sample))
    iicon.run("train", "blend")
    other = Installation(tmp_path / "other")
    other.env = iicon.env | {"IICON_HOME": str(other.home)}
    other.spawn("worker")
    iicon.spawn("scheduler")
    try:
        iicon.wait_for_jobs()
    finally:
        other.stop()
    assert iicon.count(UP_TO_DATE) == len(picked_sample)
    assert iicon.count("ranking_trainedmodel") == 1
    assert Blend.load(other.home / "models").full != Blend.load(None).full
    assert redis.Redis.from_url(redis_server.url).zcard("rq:finished:scoring") >= 12
    assert "Traceback" not in other.log


def test_behind_a_tls_proxy_the_deployment_check_is_clean_and_http_is_redirected(iicon):
    iicon.env["IICON_URL"] = "https://iicon.example"
    assert "no issues" in iicon.run("check", "--deploy", "--fail-level", "WARNING").stdout
    port = free_port()
    iicon.spawn("serve", "--port", port)
    wait_until(lambda: is_listening(port))
    login = f"http://127.0.0.1:{port}/login/"
    plain = requests.get(login, allow_redirects=False, timeout=60)
    assert plain.headers["Location"] == "https://iicon.example/login/"
    proxied = requests.get(login, headers={"X-Forwarded-Proto": "https"}, timeout=60)
    assert "Secure" in proxied.headers["Set-Cookie"]
    assert "max-age" in proxied.headers["Strict-Transport-Security"]
    assert requests.get(f"http://127.0.0.1:{port}/healthz", allow_redirects=False, timeout=60).ok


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
        ("RETHINKDB_URL", "localhost:28015", "RETHINKDB_URL must look like"),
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
