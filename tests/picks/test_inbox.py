import csv
from datetime import timedelta

import pytest
from django.utils import timezone

from crawling.models import Article, Source
from crawling.store import store_thread
from picks.models import Decision, Story
from picks.stories import summarise
from tests.support.threads import plus, run_due_jobs, thread

pytestmark = pytest.mark.django_db(transaction=True)


def without(whole, comment):
    return whole.with_comments(c for c in whole.comments if c.id != comment.key)


def titles(rows):
    return [row.partition(" Ours")[0].partition(" Other")[0] for row in rows]


def test_of_two_stories_of_one_day_the_one_without_a_pick_comes_first(desk, sample):
    desk.store(sample[0].model_copy(update={"url": "https://courier.example/old", "comments": ()}))
    for one in sample[1:3]:
        undated = [c.model_copy(update={"posted": None}) for c in one.comments]
        desk.store(
            one.model_copy(update={"published": timezone.now() - timedelta(hours=1)}).with_comments(
                undated
            )
        )
    first, second, oldest = titles(desk.inbox())
    assert oldest == sample[0].title
    desk.article = Article.objects.get(title=first)
    for comment in desk.comments():
        desk.decide("approve", comment)
    assert titles(desk.inbox("show=unpicked")) == [second, oldest]
    assert titles(desk.inbox())[0] == second
    assert desk.client.get(f"/desk/{desk.article.pk}/next/").url.endswith(
        f"/{Article.objects.get(title=second).pk}/"
    )


def test_what_is_new_is_each_editors_own_and_a_refill_is_not_news(desk, log_in, sample):
    assert len(desk.inbox("show=new")) == 1
    desk.decide("dismiss", desk.comments()[0])
    assert desk.inbox("show=new") == []
    desk.store(plus(sample[0], "Quite."))
    assert desk.inbox("show=new") == []
    log_in("editor", "colleague")
    assert len(desk.inbox("show=new")) == 1
    desk.client.post("/desk/seen/")
    assert desk.inbox("show=new") == []


@pytest.mark.parametrize("picked_at", ["desk", "source"])
def test_a_good_comment_after_the_last_pick_is_a_new_late_find(desk, sample, picked_at):
    best, *_, weak = desk.comments()
    best.delete()
    desk.store(plus(without(sample[0], best), "Quite."))
    desk.decide("approve", weak) if picked_at == "desk" else desk.change(weak, pick=True)
    better_but_earlier = desk.page().select(".card:-soup-contains('Late find')")
    assert picked_at == "source" or better_but_earlier == []

    desk.store(
        plus(without(sample[0], best), "Quite.", {"text": best.text, "posted": timezone.now()})
    )
    assert "late find" in desk.inbox("show=late")[0]
    assert "New" in desk.inbox()[0]
    [card] = desk.page().select(".card:has(.tag.new)")
    assert ("Late find" in card.text, best.text[:40] in card.text) == (True, True)


def test_filters_by_source_and_date(desk, sample):
    other = Source.objects.create(name="Other")
    store_thread(sample[-1], other)
    run_due_jobs()
    day = sample[0].published.date()
    assert titles(desk.inbox(f"source={other.pk}")) == [sample[-1].title]
    assert titles(desk.inbox(f"since={day}&until={day}")) == [sample[0].title]
    assert "Enter a valid date" in desk.client.get("/desk/?since=soon").text


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("ferries", ["Ferry fares", "The ferry was late, again."]),
        ("late ferry", ["The ferry was late, again."]),
        ('"fares ferry"', []),
        ('"was late" OR) NEAR( * \x01 \'; --', []),
        ("withdrawn", []),
        ("rewritten", ["Rewritten."]),
        ("typo", []),
    ],
)
def test_search_finds_articles_and_visible_comments_as_they_now_stand(
    client, log_in, source, query, found
):
    log_in("editor")
    for third in ("A typo.", "Rewritten."):
        gone = {"text": "Withdrawn ferry.", "status": "removed"}
        store_thread(thread("The ferry was late, again.", gone, third, title="Ferry fares"), source)
    context = client.get("/desk/search/", {"q": query}).context
    articles, comments = (
        [row for row, _ in context[kind]["rows"]] for kind in ("articles", "comments")
    )
    assert [a.title for a in articles] + [c.text for c in comments] == found


def test_a_thread_stored_before_there_was_an_inbox_can_be_searched(client, log_in, source):
    log_in("editor")
    article = store_thread(thread("The ferry was late."), source).article
    Story.objects.all().delete()
    summarise(article.pk)
    assert "was late" in client.get("/desk/search/?q=ferry").text


def test_the_report_counts_standing_decisions_by_rank_and_model(desk, client):
    first, second, third, fourth, _ = desk.comments()
    for action, comment in [
        ("approve", first),
        ("dismiss", second),
        ("put-off", third),
        ("approve", fourth),
    ]:
        desk.decide(
            action,
            comment,
            model="old" if comment == first else "new",
            position=1 + (comment == fourth),
        )
    Decision.objects.update(decided_at=desk.article.published + timedelta(hours=2))

    def numbers(chart):
        lines = client.get("/desk/report/", {"csv": chart}).getvalue().decode().splitlines()
        return [row[:2] for row in csv.reader(lines[1:]) if float(row[1])]

    assert numbers("accepted-by-rank") == [["1", "0.5"], ["2", "1.0"]]
    assert sorted(numbers("accepted-by-model")) == [["new", "0.5"], ["old", "1.0"]]
    assert numbers("time-from-article-to-first-pick") == [["1 to 3 hours", "1"]]
    assert client.get("/desk/report/").context["accepted"] == "67%"
