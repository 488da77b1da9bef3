"""Real processes and servers are disturbed, and the rows must end as in an undisturbed run."""

import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis
import requests

from core.hashing import digest
from tests.support.installation import Installation
from tests.support.logged_in import LoggedIn
from tests.support.scenario import PICKS, STORIES, Scenario
from tests.support.servers import wait_until
from tests.support.site import Answer, Site, listing, redirect, story_path
from tests.support.threads import thread

pytestmark = pytest.mark.usefixtures("encoder")

SCORING = "core_job WHERE kind = 'score_thread' AND lease IS NOT NULL"


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory, encoder):
    iicon = Installation(tmp_path_factory.mktemp("undisturbed") / "home")
    with Site() as site, Site() as receiver:
        scenario = Scenario(iicon, site, receiver)
        scenario.seed()
        iicon.spawn("scheduler")
        iicon.spawn("worker")
        try:
            rows = scenario.outcome()
        finally:
            iicon.stop()
    assert len(rows["articles"]) == len(STORIES) + 1
    assert len(rows["scores"]) == len(rows["comments"]) > 70
    assert (len(rows["received"]), len(rows["labels"])) == (PICKS, 3)
    return rows


@pytest.fixture
def scenario(iicon, new_site):
    return Scenario(iicon, new_site(), new_site())


def stall_once(site, path):
    """The first request for the path waits. Returns events: it has come, and it may go on."""
    arrived, released, answer = threading.Event(), threading.Event(), site.routes[path]

    def stall(asked):
        site[path] = answer
        arrived.set()
        released.wait(100)
        return answer

    site[path] = stall
    return arrived, released


def frozen_while_scoring(iicon, worker):
    def is_caught():
        worker.send_signal(signal.SIGSTOP)
        if iicon.count(SCORING) and iicon.count("ranking_vector"):
            return True
        worker.send_signal(signal.SIGCONT)
        return False

    wait_until(is_caught)


def test_workers_killed_while_crawling_scoring_and_delivering(iicon, scenario, undisturbed):
    scenario.seed()
    iicon.spawn("scheduler")
    stalls = {
        "crawling": (scenario.site, story_path("c")),
        "delivery": (scenario.receiver, "/hook"),
    }
    for queue, (server, path) in stalls.items():
        arrived, released = stall_once(server, path)
        worker = iicon.spawn("worker", "--queue", queue)
        assert arrived.wait(100)
        worker.kill()
        released.set()
    worker = iicon.spawn("worker", "--queue", "scoring")
    frozen_while_scoring(iicon, worker)
    worker.kill()
    assert iicon.count("core_job WHERE lease IS NOT NULL") == 3
    iicon.expire_leases()
    iicon.spawn("worker")
    assert scenario.outcome() == undisturbed
    assert len(scenario.receiver.log) == PICKS + 1


def test_two_workers_on_one_job(iicon, scenario, undisturbed):
    scenario.seed()
    arrived, released = stall_once(scenario.site, story_path("c"))
    for command in ("scheduler", "worker", "worker"):
        iicon.spawn(command)
    assert arrived.wait(100)
    wait_until(lambda: iicon.expire_leases() or len(scenario.site.asked_for(story_path("c"))) > 1)
    iicon.wait_for("crawling_source WHERE explored")
    released.set()
    iicon.stop()
    iicon.spawn("scheduler")
    iicon.spawn("worker")
    assert scenario.outcome() == undisturbed


def test_two_schedulers_and_two_workers_on_redis_and_postgresql_do_each_thing_once(
    iicon, scenario, undisturbed, redis_server, postgresql
):
    iicon.use(postgresql, redis_server)
    scenario.seed()
    for command in ("scheduler", "worker") * 2:
        iicon.spawn(command)
    assert scenario.outcome() == undisturbed
    assert [len(scenario.site.asked_for(story_path(name))) for name in STORIES] == [1, 1, 1, 1]
    assert len(scenario.receiver.log) == PICKS
    assert iicon.count("django_tasks_database_dbtaskresult") == 0
    assert "Traceback" not in iicon.log


def test_redis_flushed_and_restarted(iicon, scenario, undisturbed, redis_server):
    iicon.use(redis=redis_server)
    scenario.seed()
    iicon.spawn("scheduler")
    queue = redis.Redis.from_url(redis_server.url)
    wait_until(lambda: queue.llen("rq:queue:delivery"))
    queue.flushall()
    arrived, released = stall_once(scenario.site, story_path("c"))
    iicon.spawn("worker")
    wait_until(lambda: iicon.presume_the_queue_lost() or arrived.is_set())
    redis_server.stop()
    released.set()
    wait_until(lambda: "Jobs cannot be queued" in iicon.log)
    redis_server.start()
    wait_until(lambda: iicon.presume_the_queue_lost() or not iicon.jobs_left())
    assert scenario.outcome() == undisturbed


def test_the_database_restarted(iicon, scenario, undisturbed, postgresql):
    iicon.use(postgresql)
    scenario.seed()
    arrived, released = stall_once(scenario.site, story_path("c"))
    site = iicon.start()
    assert arrived.wait(100)
    postgresql.stop()
    released.set()
    assert requests.get(f"{site}/healthz", timeout=60).status_code == 503
    wait_until(lambda: "Jobs cannot be queued" in iicon.log)
    postgresql.start()
    iicon.expire_leases()
    iicon.presume_the_queue_lost()
    assert scenario.outcome() == undisturbed
    wait_until(lambda: requests.get(f"{site}/healthz?workers", timeout=60).ok)


def test_a_site_that_stalls_loops_and_lies_about_its_size(iicon, scenario, undisturbed):
    site, whole = scenario.site, scenario.site.routes[story_path("d")]

    def trickle():
        for _ in range(300):
            time.sleep(0.1)
            yield b" "

    def once(path, answer):
        usual = site.routes[path]
        site[path] = lambda _: answer if len(site.asked_for(path)) == 1 else usual

    once(story_path("b"), Answer(trickle()))
    half = iter([whole.encode()[: len(whole) // 2]])
    once(story_path("d"), Answer(half, headers={"Content-Length": len(whole.encode())}))
    site[story_path("loop")] = redirect(story_path("loop"))
    site[story_path("huge")] = Answer(b" " * 1_000_000 for _ in range(100))
    site["/"] = listing(*map(story_path, ["loop", "huge", *STORIES]))
    scenario.seed()
    iicon.spawn("scheduler")
    iicon.spawn("worker", first="import core.outbound; core.outbound.DEADLINE_SECONDS = 2")
    assert scenario.outcome() == undisturbed
    assert [len(site.asked_for(story_path(name))) for name in "bd"] == [2, 2]


def test_a_thread_that_always_crashes_is_set_aside_and_shown(iicon, scenario, undisturbed):
    scenario.seed()
    iicon.execute("UPDATE crawling_comment SET label = 99 WHERE id = 5")
    iicon.add_user("ada", "admin")
    admin = LoggedIn(iicon.start(), "ada")
    failing = "core_job WHERE error != '' AND due_at IS NOT NULL"
    hurry = (
        f"UPDATE core_job SET due_at = '2000-01-01 00:00:00' WHERE id IN (SELECT id FROM {failing})"
    )
    wait_until(lambda: iicon.execute(hurry) or iicon.count("core_job WHERE due_at IS NULL"))
    wait_until(lambda: iicon.count("ranking_scoring") == len(STORIES))
    [(url,)] = iicon.execute("SELECT url FROM crawling_article WHERE id = 1")
    page = admin.open("/system/").text
    assert f"Score thread (The Post, {url})" in page
    assert "Set aside" in page
    assert f"Attempt 5 at score thread (The Post, {url}) failed." in iicon.log

    iicon.execute("UPDATE crawling_comment SET label = NULL")
    admin.submit("/system/retry/")
    assert scenario.outcome() == undisturbed


def test_twenty_people_write_to_sqlite_at_once_during_an_import(iicon, scenario, thread_file):
    scenario.seed()
    names, each = [f"person{number}" for number in range(20)], 5
    iicon.run("import", thread_file(thread(*(f"Remark {n}." for n in range(50)))))
    iicon.call("tests.support.scenario:add_admins", names)
    iicon.execute("UPDATE annotation_testset SET copies = 20")
    site = iicon.start()
    people = [LoggedIn(site, name) for name in names]
    remarks = iicon.execute("SELECT id, text FROM crawling_comment WHERE text LIKE 'Remark %'")

    def work(number):
        person = people[number]
        if number < 10:
            for pk, text in remarks[number::10]:
                person.submit(f"/desk/comments/{pk}/dismiss/", seen=digest(text))
        else:
            page = person.open("/label/1/").text
            for value in range(each):
                page = person.label(page, value)

    command, lines = iicon.command("import", "/dev/stdin"), 0
    with (
        subprocess.Popen(command, env=iicon.env, stdin=subprocess.PIPE, text=True) as importing,
        ThreadPoolExecutor(20) as pool,
    ):
        working = []
        while not working or not all(person.done() for person in working):
            more = thread(*["Some words."] * 100, url=f"https://big.example/{lines}")
            print(more.model_dump_json(), file=importing.stdin, flush=True)
            lines += 1
            if not working and iicon.count("crawling_source") > 2:
                working = [pool.submit(work, number) for number in range(20)]
    assert [person.result() for person in working] == [None] * 20
    assert importing.returncode == 0
    assert iicon.count("crawling_comment WHERE text = 'Some words.'") == 100 * lines
    assert iicon.count("picks_decision") == PICKS + len(remarks)
    assert iicon.count("annotation_label WHERE value IS NOT NULL") == 3 + 10 * each
    assert "locked" not in iicon.log
