import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core.models import Job
from crawling.models import Comment
from crawling.store import store_thread
from picks.judged import judged_threads
from picks.models import Decision
from ranking.judgments import incivility, merits
from ranking.models import Score
from tests.support.threads import URL, plus, run_due_jobs, thread

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_decision_refills_the_five_and_undo_puts_them_back(desk, client):
    before = desk.comments()
    desk.decide("approve", before[0])
    desk.decide("dismiss", before[1])
    assert desk.comments("#panel", "picks/") == [before[0]]
    assert desk.comments("#panel", "dismissed/") == [before[1]]
    assert (desk.comments()[:3], len(desk.comments())) == (before[2:], 5)

    for decision in Decision.objects.all():
        assert (
            client.post(f"/desk/decisions/{decision.pk}/undo/").url == f"/desk/{desk.article.pk}/"
        )
    assert desk.comments() == before
    logged = Decision.objects.order_by("pk").values_list(
        "verdict", "position", "undone_by__username"
    )
    assert list(logged) == [("approved", 1, "editor"), ("dismissed", 2, "editor")]


def test_a_double_click_is_one_decision(desk):
    comment = desk.comments()[0]
    desk.decide("approve", comment)
    assert "already" not in desk.decide("approve", comment)
    assert Decision.objects.count() == 1


def test_the_second_editor_to_decide_is_told_and_changes_nothing(desk, log_in):
    comment = desk.comments()[0]
    desk.decide("approve", comment)
    log_in("editor", "colleague")
    assert "editor has already approved" in desk.decide("dismiss", comment)
    assert Decision.objects.get().verdict == "approved"


@pytest.mark.parametrize(
    ("change", "notice"),
    [({"text": "Something else."}, "has edited"), ({"status": "removed"}, "no longer visible")],
)
def test_a_comment_that_changed_unseen_is_not_approved(desk, change, notice):
    comment = desk.comments()[0]
    desk.change(comment, **change)
    assert notice in desk.decide("approve", comment)
    assert not Decision.objects.exists()


def test_an_edited_pick_keeps_its_decision_and_waits_for_fresh_approval(desk):
    comment = desk.comments()[2]
    desk.decide("approve", comment)
    desk.change(comment, text="Buy my book.")
    assert Decision.objects.standing().get().text == comment.text
    first = desk.page().select_one("#suggestions .card")
    assert first.select_one(".words").text.strip() == "Buy my book."
    assert "no longer a pick" in first.text
    assert "1 to approve again" in desk.inbox()[0]

    desk.decide("approve", desk.comments()[0])
    assert list(Decision.objects.picks().values_list("text", flat=True)) == ["Buy my book."]


def test_a_comment_put_off_leaves_the_list_and_can_still_be_approved(desk):
    comment = desk.comments()[0]
    desk.decide("put-off", comment)
    assert (comment in desk.comments(), len(desk.inbox("show=later"))) == (False, 1)
    assert desk.comments("#panel", "later/") == [comment]
    [[judged]] = judged_threads().values()
    assert not any(merits(judged))
    desk.decide("approve", comment)
    assert (desk.comments("#panel", "later/"), desk.inbox("show=later")) == ([], [])


def test_a_warning_that_an_editor_sets_or_clears_outlasts_ranking_but_not_an_edit(desk, sample):
    best, flagged = desk.comments()[0], desk.comments("#panel", "flagged/")[0]
    assert "Marked as uncivil" in desk.decide("warning", best, warning="uncivil")
    desk.decide("warning", flagged, warning="")
    desk.store(plus(sample[0], "One more."))
    assert best not in desk.comments()
    assert {best, flagged} & set(desk.comments("#panel", "flagged/")) == {best}
    [[judged]] = judged_threads().values()
    assert {c.id: incivility(c) for c in judged.comments if incivility(c) is not None} == {
        best.key: 1,
        flagged.key: 0,
    }

    desk.change(best, text=f"{best.text} Edited.")
    assert best in desk.comments()


def test_new_suggestions_are_announced_and_added_only_on_request(desk, client):
    first, *others = desk.comments()
    shown = {"shown": [comment.pk for comment in others], "announced": 0}
    path = f"/desk/{desk.article.pk}"
    assert "Show 1 new suggestion " in client.get(f"{path}/news/", shown).text
    assert client.get(f"{path}/news/", shown | {"announced": 1}).status_code == 204
    assert f"comment-{first.pk}" in client.get(f"{path}/more/", shown | {"all": ""}).text


def test_the_thread_can_be_sorted_by_any_ranker_and_searched(desk):
    assert "Sorting by longest" in desk.page("comments/?sort=longest").text
    desk.page("comments/?sort=votes")
    run_due_jobs()
    votes = [c.up - c.down for c in desk.comments("#panel", "comments/?sort=votes")]
    assert votes == sorted(votes, reverse=True)
    assert len(votes) == desk.article.visible_comments
    found = desk.comments("#panel", "comments/?sort=longest&q=GROYNE")
    assert (
        {c.pk for c in found}
        == {c.pk for c in Comment.objects.filter(text__contains="groyne")}
        != set()
    )


def test_a_decision_records_the_model_and_rank_that_were_shown(desk, client):
    card = desk.page().select("#suggestions .card")[1]
    sent = {field["name"]: field.get("value") for field in card.select("form input")}
    Score.objects.update(position=None)
    client.post(card.form["action"], sent)
    decision = Decision.objects.get()
    assert (decision.model, decision.position) == (desk.article.scoring.model, 2)
    assert decision.model in client.get("/desk/log/").text


def test_on_a_watch_only_source_the_page_says_that_nothing_is_published(desk, source):
    assert "will not be published" not in desk.page().text
    source.ours = False
    source.save()
    assert "will not be published" in desk.page().text
    assert "Not published" in desk.decide("approve", desk.comments()[0])


def test_a_comment_picked_at_the_source_is_not_suggested(desk):
    comment = desk.comments()[0]
    desk.change(comment, pick=True)
    assert comment not in desk.comments()


def test_flagged_comments_stay_visible_with_a_warning(desk):
    flagged = desk.comments("#panel", "flagged/")
    assert flagged
    assert set(flagged) <= set(desk.comments("#panel", "comments/")) - set(desk.comments())
    assert len(desk.page("comments/").select(".card:has(.tag.warning)")) == len(flagged)


def test_the_page_says_when_ranking_is_awaited_or_has_failed(desk, source):
    desk.article = store_thread(thread("One"), source).article
    assert "waiting to be ranked" in desk.page().text
    Job.objects.update(due_at=None)
    assert "failed several times" in desk.page().text


def test_markup_stays_text(desk, client):
    markup = "<img src=x onerror=alert(1)>"
    comments = ({"text": markup, "name": markup}, {"text": markup, "parent": "1"})
    desk.store(thread(*comments, title=markup, text=markup, url=f'{URL}">{markup}'))
    desk.decide("approve", desk.article.comments.get(key="1"))
    story = [f"{desk.article.pk}/{tab}" for tab in ("", "comments/", "picks/")]
    for path in (*story, "?show=all", "log/", f"search/?q={markup}"):
        page = BeautifulSoup(client.get(f"/desk/{path}").content, "html.parser")
        assert markup in page.text
        assert not page.select("img")


def test_training_sees_decisions_and_not_what_nobody_saw(desk, client):
    good, rude = desk.comments()[:2]
    desk.decide("approve", good)
    desk.decide("dismiss", rude)
    client.post(f"/desk/decisions/{rude.decisions.get().pk}/reason/", {"reason": "uncivil"})
    desk.change(good, text="Edited since.")

    [[judged]] = judged_threads().values()
    verdicts = zip(judged.comments, merits(judged), strict=True)
    assert {c.text: (merit.good, incivility(c)) for c, merit in verdicts if merit} == {
        good.text: (True, None),
        rude.text: (False, 1),
    }


@pytest.mark.parametrize(
    "path",
    [
        "/desk/",
        "/desk/{}/",
        "/desk/{}/comments/",
        "/desk/{}/picks/",
        "/desk/search/?q=wall",
        "/desk/log/",
        "/desk/report/",
    ],
)
def test_more_data_takes_no_more_queries(desk, client, sample, path):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert client.get(path.format(desk.article.pk)).status_code == 200
        return len(captured)

    desk.decide("approve", desk.comments()[0])
    queries()
    few = queries()
    desk.store(sample[1])
    desk.store(plus(sample[0], *({"text": f"Reply {n}", "parent": "2"} for n in range(40))))
    desk.decide("approve", desk.comments()[0])
    queries()
    # Looking up parents is one query, made only if a reply is shown.
    assert queries() <= few + 1
