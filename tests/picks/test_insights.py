import csv
from datetime import UTC, datetime, timedelta

import pytest

from crawling.models import Source
from crawling.store import store_thread
from picks.insights import views
from picks.insights.crowds import people_in, with_people
from tests.support.threads import URL, approve, thread, work

pytestmark = pytest.mark.django_db(transaction=True)

PUBLISHED = datetime(2026, 3, 1, 9, tzinfo=UTC)


def after(hours, author, **fields):
    return {"posted": PUBLISHED + timedelta(hours=hours), "author": author, **fields}


@pytest.fixture
def article(client, log_in, source):
    log_in("editor")
    comments = [
        after(1, "a"),
        after(2, "b", pick=True),
        after(2.5, "a", parent="1"),
        after(30, "c"),
        after(31, "d", status="spam"),
    ]
    store_thread(
        thread(after(0, "a"), url=f"{URL}-2", published="2026-04-01"),
        Source.objects.create(name="B"),
    )
    stored = store_thread(thread(*comments, published=PUBLISHED), source).article
    work()
    return stored


def numbers(client, chart):
    lines = client.get("/desk/insights/", {"csv": chart}).getvalue().decode().splitlines()
    return {row[0]: int(row[1]) for row in csv.reader(lines[1:]) if int(row[1])}


def test_the_charts_count_what_came_after_the_last_pick(client, article):
    assert numbers(client, "comments-per-article") == {"1 to 9": 2}
    assert numbers(client, "comments-after-the-last-pick") == {"1 to 9": 1}
    assert numbers(client, "comments-and-replies-around-the-last-pick") == {
        "Comments before": 2,
        "Comments after": 1,
        "Replies after": 1,
    }
    assert numbers(client, "activity-after-the-last-pick") == {"Under an hour": 1, "1 to 2 days": 1}
    assert numbers(client, "from-publication-to-the-last-pick") == {"1 to 3 hours": 1}
    assert "stands in" in client.get("/desk/insights/").text

    approve(article.comments.get(key="1"))
    work()
    assert numbers(client, "comments-after-the-last-pick") == {"None": 1}
    assert "stands in" not in client.get("/desk/insights/").text


@pytest.mark.parametrize("counted_exactly", [10_000, 0])
def test_totals_by_source_and_period(client, article, monkeypatch, counted_exactly):
    monkeypatch.setattr(views, "COUNTED_EXACTLY", counted_exactly)

    def totals(**filters):
        context = client.get("/desk/insights/", filters).context
        return [context[name] for name in ("articles", "comments", "commenters")]

    assert totals() == [2, 5, 4]
    assert (
        totals(source=article.source_id)
        == totals(since="2026-03-01", until="2026-03-01")
        == [1, 4, 3]
    )


def test_a_large_crowd_is_estimated_closely_and_nobody_twice():
    days = [with_people(b"", map(str, range(start, start + 60_000))) for start in (0, 40_000)]
    assert people_in(days) == pytest.approx(100_000, rel=0.04)
