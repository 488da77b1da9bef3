"""Against a real RethinkDB server. Debian has no package of it, so CI may skip these."""

import shutil

import pytest

from core.jobs.kinds import Postponed
from crawling import identity
from crawling.corpus_store import server as store
from crawling.corpus_store.mirroring import mirror_threads, outdated
from crawling.erasure.erasing import ask_to_erase, erase_commenters
from crawling.models import Comment, Mirror, Source
from crawling.sources.saving import save_source
from crawling.store import store_thread
from tests.support.installation import Installation
from tests.support.servers import RethinkDB, free_port, wait_until
from tests.support.threads import URL, plus, thread

BEHIND = """crawling_article a WHERE NOT EXISTS
    (SELECT 1 FROM crawling_mirror WHERE article_id = a.id AND revision = a.revision)"""


@pytest.fixture
def rethinkdb(settings):
    if not shutil.which("rethinkdb"):
        pytest.skip("rethinkdb is not on PATH")
    with RethinkDB() as server:
        settings.RETHINKDB_URL = server.url
        yield server


def documents(rethinkdb):
    mirror_threads.work(0)
    assert not outdated().exists()
    with store.connected(rethinkdb.url) as server:
        return [(table, record) for table in server.tables() for record in server.records(table)]


def test_it_catches_up_after_an_outage_and_is_read_back_whole(
    iicon, rethinkdb, thread_file, sample, tmp_path, encoder
):
    iicon.env["RETHINKDB_URL"] = rethinkdb.url
    odd = thread({"id": str(2**53 + 1), "posted": "2026-03-01T09:30:00.123456Z", "text": "😀"})
    iicon.run("import", thread_file(sample[0], odd), "--ours")
    iicon.start()
    wait_until(lambda: not iicon.count(BEHIND))
    rethinkdb.stop()
    iicon.run("import", thread_file(plus(sample[0], "More."), sample[1]), "--ours")
    iicon.wait_for_jobs()
    iicon.wait_for("core_job WHERE error LIKE 'RethinkDB at 127.0.0.1 cannot be used%'")
    assert (iicon.count("ranking_scoring"), iicon.count(BEHIND)) == (3, 2)
    rethinkdb.start()
    wait_until(lambda: not iicon.count(BEHIND))

    other = Installation(tmp_path / "other")
    other.run("import", rethinkdb.url, "--ours")
    assert sorted(other.run("export").stdout.split("\n")) == sorted(
        iicon.run("export").stdout.split("\n")
    )
    names = "SELECT name FROM crawling_source ORDER BY name"
    assert other.execute(names) == iicon.execute(names)
    assert "Traceback" not in iicon.log


@pytest.mark.django_db(transaction=True)
def test_it_follows_erasures_merges_renaming_and_a_lost_table(rethinkdb, source):
    said = [{"author": name, "name": name, "text": f"By {name}."} for name in ("Ann", "Bob")]
    article = store_thread(thread(*said), source).article
    store_thread(thread(url=f"{URL}2"), source)
    assert len(documents(rethinkdb)) == 2

    ask_to_erase([Comment.objects.get(name="Ann").author], "ada")
    erase_commenters.work(0)
    identity.unite(f"{URL}2", [URL])
    article.refresh_from_db()
    [(table, record)] = documents(rethinkdb)
    assert (table, record["id"]) == (store.table_of("Ours"), article.key)
    assert "Ann" not in str(record)
    assert record["comments"][1]["name"] == "Bob"

    source.name, source.ours = "Ζήτα / news.example", False
    save_source(source)
    [(table, record)] = documents(rethinkdb)
    assert (record["source"], "name" in record["comments"][1]) == (source.name, False)

    with store.connected(rethinkdb.url) as server:
        server._run(store.r.db_drop("corpus"))
    assert documents(rethinkdb) == [(table, record)]


@pytest.mark.django_db(transaction=True)
def test_what_rethinkdb_cannot_hold_holds_up_nothing_else(rethinkdb, source):
    store_thread(thread(*[""] * (store.LONGEST_ARRAY + 1)), source)
    voters = [f"reader-{number:024x}" for number in range(store.LONGEST_ARRAY + 1)]
    store_thread(thread({"up_by": voters}, url=f"{URL}2"), source)
    [(_, record)] = documents(rethinkdb)
    assert len(record["comments"]) == store.LONGEST_ARRAY + 1
    assert "100000" in Mirror.objects.exclude(problem="").get().problem


@pytest.mark.django_db
def test_an_absent_server_postpones_the_job_and_its_password_is_not_shown(settings):
    settings.RETHINKDB_URL = f"rethinkdb://admin:hunter2@127.0.0.1:{free_port()}/corpus"
    store_thread(thread(), Source.objects.create(name="Any"))
    with pytest.raises(Postponed, match="refused") as postponed:
        mirror_threads.work(0)
    assert "hunter2" not in str(postponed.value)
    assert outdated().count() == 1
