"""Crawling with real processes, a real browser and a real WordPress."""

import json
import subprocess
import threading

import pytest
from playwright.sync_api import expect

from tests.support.browser import log_in
from tests.support.installation import PASSWORD
from tests.support.platforms import SECRET, Coral, posts
from tests.support.servers import free_port, wait_until
from tests.support.site import listing, story, story_path

VISIBLE = "crawling_comment WHERE status = 'visible'"


def test_an_admin_adds_a_real_wordpress_through_the_form(iicon, page, wordpress, tmp_path):
    iicon.lose_the_encoder()
    iicon.add_user("ada", "admin")
    log_in(page, iicon.start(), "ada", PASSWORD)
    page.get_by_role("link", name="Add your site").click()
    page.get_by_label("Address of the home page").fill(wordpress.url)
    page.get_by_role("button", name="Look at the site").click()
    preview = page.locator("#preview")
    for shown in (
        "Platform: WordPress",
        "The story of ferries",
        "Comment 0 on the ferries & more.",
    ):
        expect(preview).to_contain_text(shown, timeout=60_000)
    assert iicon.count("crawling_source") == 0

    page.get_by_label("Ours:").check()
    page.get_by_label("Seconds between requests").fill("0")
    page.get_by_role("button", name="Add and crawl").click()
    expect(page.locator("#health")).to_contain_text("132 of 132", timeout=90_000)
    expect(page.locator("#health .tag")).to_have_text("Working", timeout=60_000)
    assert (iicon.count("crawling_article"), iicon.count(VISIBLE)) == (2, 132)

    export = wordpress.php(
        "require 'wp-admin/includes/admin.php'; require 'wp-admin/includes/export.php';export_wp();"
    )
    (tmp_path / "export.xml").write_text(export)
    [totals] = iicon.records("import", tmp_path / "export.xml")
    assert (totals["new_articles"], totals["new_comments"]) == (0, 2)

    wordpress.php(
        "wp_trash_comment(20);"
        "wp_update_comment(['comment_ID' => 21, 'comment_content' => 'Edited.']);"
    )
    page.get_by_role("button", name="Crawl now").click()
    wait_until(lambda: iicon.count(f"{VISIBLE} AND text = 'Edited.'"))
    assert iicon.count(VISIBLE) == 131
    assert "mail.example" not in iicon.run("export").stdout
    assert "Traceback" not in iicon.log


def test_crawl_takes_a_secret_from_standard_input_and_fails_without_one(iicon, new_site):
    fake = Coral(new_site(), new_site(), posts(60))
    refused = iicon.run("crawl", fake.site.url, "--delay", 0, status=1)
    assert "needs the setting “Admin token”" in refused.stderr.splitlines()[-1]
    done = iicon.run("crawl", fake.site.url, "--secret-stdin", "--format", "json", input=SECRET)
    assert json.loads(done.stdout) == {"pages": 1, "articles": 1, "new_articles": 0, "comments": 60}
    assert "to go" in refused.stderr
    assert iicon.count("crawling_comment WHERE name != ''") == 0
    assert not any(
        SECRET.encode() in path.read_bytes() for path in iicon.home.glob("iicon.sqlite3*")
    )


def test_crawl_names_the_cause_when_there_is_no_site(iicon):
    assert (
        "refused the connection"
        in iicon.run("crawl", f"http://127.0.0.1:{free_port()}", status=1).stderr
    )
    assert (
        "--delay: " in iicon.run("crawl", "http://127.0.0.1:1", "--delay", "soon", status=1).stderr
    )
    assert iicon.count("crawling_source") == 0


@pytest.mark.parametrize(
    ("delay", "left", "requests"),
    [(0.01, 2, [1, 1, 1, 1, 2, 1]), (0, 5, [1, 2, 2, 2, 2, 1])],
    ids=["alone", "with helpers"],
)
def test_a_killed_crawl_goes_on_where_it_stopped(iicon, site, delay, left, requests):
    site.publish(*"abcdef")
    stuck = threading.Event()
    site[story_path("e")] = lambda _: stuck.wait() and story("e")
    command = iicon.command("crawl", site.url, "--delay", delay)
    with subprocess.Popen(command, env=iicon.env, stdout=subprocess.PIPE) as first:
        wait_until(lambda: site.asked_for(story_path("e")))
        first.kill()
        # The pipe closes only when the helpers have ended too.
        first.communicate(timeout=30)
    stuck.set()
    iicon.expire_leases()
    [totals] = iicon.records("crawl", site.url)
    assert (totals["articles"], totals["new_articles"]) == (6, left)
    assert iicon.count("crawling_crawl") == 1
    assert [len(site.asked_for(story_path(name))) for name in "abcdef"] == requests


def test_a_stalled_site_does_not_hold_up_another(iicon, new_site):
    iicon.lose_the_encoder()
    stalled, sound, released = new_site(), new_site(), threading.Event()
    for site in (stalled, sound):
        site.publish("a")
        iicon.run("crawl", site.url, "--delay", 0)
    stalled["/"] = lambda _: released.wait()
    sound[story_path("b")] = story("b")
    sound["/"] = lambda _: wait_until(lambda: stalled.answering) and listing(story_path("b"))
    iicon.execute("UPDATE crawling_source SET next_crawl_at = NULL")
    iicon.start()
    wait_until(lambda: iicon.count("crawling_article") == 3, seconds=25)
    assert stalled.answering == 1
    released.set()
