import csv
from io import StringIO

import feedparser
import pytest
from bs4 import BeautifulSoup
from django.test import Client

from crawling.sources.saving import save_source
from crawling.store import store_thread
from picks import decisions
from picks.models import Decision, Verdict
from tests.support.threads import URL, approve, thread

pytestmark = pytest.mark.django_db

MARKUP = '=1+1 <img src=x onerror=alert(1)> &amp; "quoted"; ]]>'


@pytest.fixture
def published(client, log_in, source):
    """What each of the three lists of picks holds, which must be the same."""
    log_in("admin")

    def texts():
        in_json = [
            p["text"] for p in Client().get("/feeds/picks.json", {"url": URL}).json()["picks"]
        ]
        entries = feedparser.parse(Client().get(f"/feeds/sources/{source.pk}.atom").content).entries
        in_atom = [BeautifulSoup(entry.summary, "html.parser").text for entry in entries]
        rows = csv.DictReader(StringIO(client.get("/desk/picks.csv").getvalue().decode()))
        assert (
            sorted(in_json)
            == sorted(in_atom)
            == sorted(row["text"].removeprefix("'") for row in rows)
        )
        return in_json

    return texts


def test_only_standing_approvals_leave_and_in_the_editors_order(published, source, client):
    one, two, undone, dismissed, _ = store_thread(
        thread(*"abcde"), source
    ).article.comments.order_by("pk")
    made = [approve(comment) for comment in (one, two, undone)]
    decisions.undo(made[2], made[2].editor)
    approve(dismissed, Verdict.DISMISSED)
    assert published() == ["a", "b"]
    client.post(f"/desk/decisions/{made[1].pk}/up/")
    assert published() == ["b", "a"]


@pytest.mark.parametrize("change", [{"status": "removed"}, {"status": "held"}, {"text": "Other."}])
def test_a_pick_that_changes_at_its_source_comes_down_at_once(published, source, change):
    approve(store_thread(thread("Words."), source).article.comments.get())
    store_thread(thread(change), source)
    assert published() == []
    assert Decision.objects.standing().count() == 1


def test_a_pick_that_was_held_and_is_back_waits_for_fresh_approval(published, source):
    comment = store_thread(thread("Words."), source).article.comments.get()
    approve(comment)
    for status in ("held", "visible"):
        store_thread(thread({"status": status}), source)
    assert published() == []
    approve(comment)
    assert published() == ["Words."]


def test_watch_only_publishes_nothing_even_once_the_source_is_ours_again(published, source):
    first, second = store_thread(thread("a", "b"), source).article.comments.order_by("pk")
    approve(first)
    source.ours = False
    save_source(source)
    approve(second)
    assert Client().get(f"/feeds/sources/{source.pk}.atom").status_code == 404
    source.ours = True
    save_source(source)
    assert published() == []
    approve(second)
    assert published() == ["b"]


def test_markup_and_formulas_stay_text(published, source, client):
    comment = {"text": MARKUP, "name": MARKUP + "\x0b."}
    approve(store_thread(thread(comment, title=MARKUP), source).article.comments.get())
    assert published() == [MARKUP]
    atom = feedparser.parse(client.get(f"/feeds/sources/{source.pk}.atom").content)
    assert not atom.bozo
    assert (atom.entries[0].title_detail.type, atom.entries[0].author) == (
        "text/plain",
        f"{MARKUP}.",
    )
    [row] = csv.DictReader(StringIO(client.get("/desk/picks.csv").getvalue().decode()))
    assert {row[column][:2] for column in ("title", "name", "text")} == {"'="}


def test_the_json_feed_is_cacheable_open_to_any_origin_and_names_no_pseudonym(source):
    approve(store_thread(thread({"author": "u1"}), source).article.comments.get())
    ask = {
        "path": "/feeds/picks.json",
        "data": {"url": "http://www.news.example/story/?utm_source=x"},
    }
    response = Client().get(**ask)
    [pick] = response.json()["picks"]
    assert (pick["name"], set(pick)) == (
        "A reader",
        {"id", "comment", "name", "text", "posted", "picked"},
    )
    assert (response["Cache-Control"], response.cookies, response.get("Vary")) == (
        "public, max-age=30",
        {},
        None,
    )
    again = Client().get(**ask, headers={"If-None-Match": response["ETag"]})
    assert (again.status_code, again["Access-Control-Allow-Origin"]) == (304, "*")
    assert Client().get("/feeds/picks.json", {"url": f"{URL}-unknown"}).json()["picks"] == []
    assert Client().get("/feeds/picks.json", {"url": "http://["}).status_code == 400
