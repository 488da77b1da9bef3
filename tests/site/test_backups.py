import json
import sqlite3
import stat
import subprocess
from contextlib import closing
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.utils import timezone

from core.models import Installation as Row
from iicon_site.backups import tables
from iicon_site.backups.nightly import back_up
from ranking.blend.model import Blend
from tests.support.installation import Installation
from tests.support.scenario import PICKS, Scenario
from tests.support.servers import wait_until
from tests.support.threads import thread

CHANGED = {"tables/core.installation.jsonl", "tables/core.job.jsonl", "manifest.json"}


@pytest.fixture
def other(tmp_path):
    installation = Installation(tmp_path / "other")
    yield installation
    installation.stop()


def contents(path):
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in set(archive.namelist()) - CHANGED}
    # PostgreSQL keeps the keys of a JSON object in an order of its own.
    return {
        name: [*map(json.loads, content.splitlines())] if name.endswith(".jsonl") else content
        for name, content in members.items()
    }


def rewritten(path, name, change):
    with ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    members[name] = change(members[name])
    with ZipFile(path.with_stem("rewritten"), "w") as archive:
        for member, content in members.items():
            archive.writestr(member, content)
    return path.with_stem("rewritten")


def test_the_move_to_postgresql_and_back_loses_nothing(
    iicon, other, postgresql, new_site, encoder, tmp_path, thread_file
):
    scenario = Scenario(iicon, new_site(), new_site())
    scenario.seed()
    iicon.spawn("scheduler")
    iicon.spawn("worker")
    rows = scenario.outcome()
    Blend.load(None).save(iicon.home / "models")
    first, second, third = (tmp_path / f"{number}.zip" for number in range(3))
    iicon.run("backup", first)
    assert stat.S_IMODE(first.stat().st_mode) == 0o600
    assert "IICON is running" in iicon.run("restore", first, "--replace", status=1).stderr
    iicon.stop()

    other.use(postgresql)
    assert "unzip -p" in other.run("restore", first, status=1).stderr
    other.env["IICON_SECRET_KEY"] = ZipFile(first).read("secret_key").decode()
    other.run("restore", first)
    other.run("backup", second)
    assert (other.home / "models/blend.json").exists()
    scenario.iicon = other
    assert scenario.outcome() == rows
    other.run("import", thread_file(thread("New rows get new ids.")))

    again = Installation(tmp_path / "again")
    again.run("restore", second)
    again.run("backup", third)
    assert contents(third) == contents(first)
    assert stat.S_IMODE((again.home / "secret_key").stat().st_mode) == 0o600
    assert again.count("crawling_comment_words WHERE crawling_comment_words MATCH 'wall'")


def test_a_backup_made_during_an_import_is_of_one_moment(iicon, other, tmp_path):
    iicon.run("export")
    command, backup = iicon.command("import", "/dev/stdin"), None
    with subprocess.Popen(command, env=iicon.env, stdin=subprocess.PIPE, text=True) as importing:
        for number in range(100_000):
            more = thread(*["Words."] * 20, url=f"https://news.example/{number}")
            print(more.model_dump_json(), file=importing.stdin, flush=True)
            if backup is None and iicon.count("crawling_article"):
                backup = iicon.spawn("backup", tmp_path / "busy.zip")
            if backup and backup.poll() is not None:
                break
    other.run("restore", tmp_path / "busy.zip")
    articles = other.count("crawling_article")
    assert 0 < articles < iicon.count("crawling_article")
    assert (other.count("crawling_comment"), other.count("picks_story")) == (
        20 * articles,
        articles,
    )


def test_restoring_refuses_what_would_lose_data(iicon, thread_file, sample, tmp_path):
    good, bad = tmp_path / "good.zip", tmp_path / "bad.zip"
    iicon.run("import", thread_file(sample[0]))
    iicon.run("backup", good)
    iicon.run("import", thread_file(sample[1]))
    assert "is no backup" in iicon.run("backup", iicon.home / "secret_key", status=1).stderr
    assert "not empty" in iicon.run("restore", good, status=1).stderr

    whole = good.read_bytes()
    inside = ZipFile(good).getinfo("tables/crawling.comment.jsonl").header_offset + 500
    for damaged in (whole[:-100], whole[:inside] + b"!!" + whole[inside + 2 :]):
        bad.write_bytes(damaged)
        assert "is damaged" in iicon.run("restore", bad, "--replace", status=1).stderr
    later = rewritten(good, "manifest.json", lambda text: text.replace(b"0001_", b"9001_"))
    assert "Upgrade first" in iicon.run("restore", later, "--replace", status=1).stderr
    orphans = rewritten(good, "tables/crawling.source.jsonl", lambda _: b"")
    iicon.run("restore", orphans, "--replace", status=1)
    assert iicon.count("crawling_article") == 2

    iicon.run("restore", good, "--replace")
    assert iicon.count("crawling_article") == 1


def test_a_backup_from_before_a_migration_is_brought_up_to_date(iicon, thread_file, tmp_path):
    iicon.run("import", thread_file(thread("Kept.")))
    iicon.run("backup", tmp_path / "now.zip")
    with ZipFile(tmp_path / "now.zip") as archive:
        assert b"0005_vector_owner" in archive.read("manifest.json")
    older = rewritten(
        tmp_path / "now.zip",
        "manifest.json",
        lambda text: text.replace(b"0005_vector_owner", b"0004_related_articles"),
    )
    iicon.run("restore", older, "--replace")
    assert iicon.execute("SELECT article_id FROM ranking_vector") == []
    assert "Kept." in iicon.run("export").stdout


def test_after_a_restore_the_erased_stay_erased_and_deliveries_wait(
    iicon, new_site, sample, tmp_path
):
    scenario = Scenario(iicon, new_site(), new_site())
    scenario.seed()
    iicon.run("backup", tmp_path / "before.zip")
    gone = sample[0].comments[0]
    iicon.run("erase", gone.name, "--yes")
    for lost in iicon.home.glob("iicon.sqlite3*"):
        lost.unlink()
    iicon.run("restore", tmp_path / "before.zip")
    with closing(sqlite3.connect(iicon.home / "iicon.sqlite3")) as database:
        assert gone.text[:40] not in "".join(database.iterdump())

    iicon.spawn("scheduler")
    iicon.spawn("worker", "--queue", "delivery")
    wait_until(lambda: not iicon.count("core_job WHERE kind = 'deliver'"))
    assert scenario.receiver.log == []
    iicon.call("picks.publishing.deliveries:resume_deliveries")
    wait_until(lambda: not iicon.count("picks_delivery WHERE state = 'pending'"))
    assert len(scenario.receiver.log) == PICKS - 1


@pytest.mark.django_db(transaction=True)
def test_nightly_backups_keep_the_latest_and_touch_no_other_file(settings, client, log_in):
    settings.IICON_BACKUPS_KEPT, folder = 2, settings.IICON_BACKUPS
    Row.objects.create()
    assert timezone.localtime(back_up.work(0)).hour == 3
    assert not folder.exists()

    folder.mkdir()
    names = ["mine.zip", "nightly-2020-01-01T030000Z.zip", "nightly-2020-01-02T030000Z.zip"]
    for name in names:
        (folder / name).touch()
    Row.objects.update(next_backup_at=timezone.now() - timedelta(days=3))
    assert back_up.work(0) > timezone.now()
    *kept, new = sorted(folder.iterdir())
    assert [path.name for path in kept] == [names[0], names[2]]
    assert len(contents(new)) > len(tables.kept_models()) - len(CHANGED)
    log_in("admin")
    assert "The last was made" in client.get("/system/").text
