import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core.hashing import digest
from core.models import Job
from crawling.models import Comment
from crawling.store import store_thread
from picks.judged import judged_threads
from picks.models import Decision
from ranking.judgments import incivility, merits
from tests.support.threads import URL, plus, run_due_jobs, thread

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("encoder")]

HTMX = {"HX-Request": "true"}


class Desk:
    def __init__(self, client, source):
        self.client, self.source = client, source

    def store(self, one_thread):
        self.article = store_thread(one_thread, self.source).article
        run_due_jobs()

    def change(self, comment, **fields):
        self.store(
            thread({"id": comment.key, "text": comment.text, **fields}, url=self.article.url)
        )

    def page(self, tab=""):
        return BeautifulSoup(
            self.client.get(f"/desk/{self.article.pk}/{tab}").content, "html.parser"
        )

    def comments(self, within="#suggestions", tab=""):
        inputs = self.page(tab).select(f"{within} [name=shown]".strip())
        return [Comment.objects.get(pk=field["value"]) for field in inputs]

    def decide(self, action, comment):
        path, seen = f"/desk/comments/{comment.pk}/{action}/", {"seen": digest(comment.text)}
        return self.client.post(path, seen, headers=HTMX).text


@pytest.fixture
def desk(client, log_in, source, sample):
    log_in("editor")
    desk = Desk(client, source)
    desk.store(sample[0])
    return desk


def test_a_decision_refills_the_five_and_undo_puts_them_back(desk, client):
    before = desk.comments()
    desk.decide("approve", before[0])
    desk.decide("dismiss", before[1])
    assert desk.comments("#picks") == [before[0]]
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


def test_a_later_edit_leaves_the_decision_and_the_text_it_judged(desk):
    comment = desk.comments()[0]
    desk.decide("approve", comment)
    desk.change(comment, text="Buy my book.")
    assert Decision.objects.standing().get().text == comment.text
    shown = desk.page().select_one("#picks").text
    assert "has since edited" in shown
    assert "Buy my book" not in shown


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
    for page in (
        desk.page("comments/"),
        BeautifulSoup(client.get("/desk/").content, "html.parser"),
    ):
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


@pytest.mark.parametrize("path", ["/desk/", "/desk/{}/", "/desk/{}/comments/"])
def test_more_data_takes_no_more_queries(desk, client, sample, path):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert client.get(path.format(desk.article.pk)).status_code == 200
        return len(captured)

    desk.decide("approve", desk.comments()[0])
    few = queries()
    desk.store(sample[1])
    desk.store(plus(sample[0], *({"text": f"Reply {n}", "parent": "2"} for n in range(40))))
    desk.decide("approve", desk.comments()[0])
    # Looking up parents is one query, made only if a reply is shown.
    assert queries() <= few + 1
