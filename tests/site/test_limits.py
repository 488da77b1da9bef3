"""Bad input and too much of it. These run on both databases."""

import json
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from crawling.formats.files import ThreadFiles
from crawling.importing import import_files
from crawling.models import Article
from crawling.store import stored_threads
from iicon_site import limits
from iicon_site.roles import save_user
from picks.api.tokens import issue_token
from tests.support.threads import URL, approve, run_due_jobs

pytestmark = pytest.mark.django_db(transaction=True)

NASTY = "a\x00b \ud83d c"
THREADS = {
    "NUL and half an emoji": [
        {"id": NASTY, "parent": NASTY, "author": NASTY, "name": NASTY, "text": NASTY}
        | {"up_by": [NASTY], "labels": [{"annotator": NASTY, "note": NASTY}]}
    ],
    "reply cycles": [
        {"id": one, "parent": other, "text": f"From {one}."} for one, other in ("ab", "ba", "cc")
    ],
    "a chain 5,000 deep": [{"id": n, "parent": n - 1, "text": "Yes."} for n in range(1, 5001)],
}


@pytest.fixture
def api(log_in, source):
    token = issue_token(source, log_in("admin"), "CMS", may_decide=False)
    return Client(headers={"Authorization": f"Bearer {token}"})


@pytest.mark.parametrize("comments", THREADS.values(), ids=THREADS)
def test_odd_threads_are_stored_scored_shown_and_published(
    comments, client, api, source, thread_file, encoder
):
    record = {"url": URL, "title": NASTY, "text": NASTY, "keywords": [NASTY], "comments": comments}
    assert api.post("/api/v1/threads", json.dumps(record), "application/json").status_code == 200
    totals = import_files(ThreadFiles([thread_file(record)]), print, ours=False)
    assert (totals["comments"], totals["new_comments"]) == (len(comments), 0)
    run_due_jobs()
    article = Article.objects.get()
    assert article.scores.count() == len(next(stored_threads()).comments) == len(comments)
    approve(article.comments.last())
    for page in ("", f"{article.pk}/", f"{article.pk}/comments/?page=100", "insights/"):
        assert client.get(f"/desk/{page}").status_code == 200
    assert len(client.get("/feeds/picks.json", {"url": URL}).json()["picks"]) == 1


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("/login/", ["username", "password"]),
        ("/people/new/", ["username"]),
        ("/sources/erasure/", ["who"]),
        ("/sets/new/", ["name", "addresses"]),
        ("/sets/guide/", ["text"]),
    ],
)
def test_nul_in_a_form_or_an_address_is_no_server_error(path, fields, client, log_in, source):
    log_in("admin")
    assert client.post(path, dict.fromkeys(fields, "a\x00b")).status_code < 500
    assert client.get(path, {"q": "a\x00b"}).status_code == 400


def test_the_api_names_the_limit_that_was_passed(api):
    def send(body, **headers):
        response = api.post("/api/v1/threads", body, "application/json", **headers)
        return response.status_code, response.json()["detail"]

    long = {"url": URL, "comments": [{"id": "1", "text": "a" * 100_001}]}
    assert send(long) == (422, "comments.0.text: String should have at most 100000 characters")
    assert "20 MB" in send({}, CONTENT_LENGTH="20000001")[1]
    assert send("[" * 100_000)[0] == 400
    assert not Article.objects.exists()


def test_a_token_or_login_is_slowed_alone_and_the_feed_not_at_all(api, client, monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS_A_MINUTE", 3)
    # Seven, so that four fall within one minute even if the minute turns.
    answers = [api.get("/api/v1/picks", {"url": URL}) for _ in range(7)]
    refused = next(answer for answer in answers if answer.status_code == 429)
    assert "requests a minute" in refused.json()["detail"]
    assert 0 <= int(refused["Retry-After"]) <= 60
    statuses = [client.get("/desk/").status_code for _ in range(7)]
    assert (statuses[0], max(statuses)) == (200, 429)
    assert all(Client().get("/feeds/picks.json", {"url": URL}).status_code == 200 for _ in range(7))


def test_ten_wrong_passwords_lock_one_username_until_time_passes_or_a_link_is_used(client, log_in):
    def status(name, password):
        return Client().post("/login/", {"username": name, "password": password}).status_code

    for name in ("eve", "fay", "gus"):
        save_user(User(username=name), "editor", "right")
    for name in ("eve", "fay"):
        assert [status(name, "wrong") for _ in range(10)] == [200] * 9 + [429]
    assert (status("eve", "right"), status("gus", "right")) == (429, 302)
    assert "wrong" not in str(list(AccessAttempt.objects.values()))

    earlier = timezone.now() - timedelta(minutes=16)
    AccessAttempt.objects.filter(username="eve").update(attempt_time=earlier)
    log_in("admin")
    link = client.post(f"/people/{User.objects.get(username='fay').pk}/link/").context["link"]
    fay, new = Client(), "a long enough pass phrase"
    fay.post(fay.get(link).url, {"new_password1": new, "new_password2": new})
    assert (status("eve", "right"), status("fay", new)) == (302, 302)
