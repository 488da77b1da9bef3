"""Who may open what."""

import re
from uuid import uuid4

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from core.hashing import digest
from crawling.models import Source
from crawling.store import store_thread
from picks.desk import urls as desk_urls
from picks.models import Desk
from tests.support.threads import thread

ROLES = ("anonymous", "annotator", "editor", "admin")
TABLE = {
    ROLES: "health login choose-password picks-json picks-atom",
    ROLES[1:]: "home logout change-password",
    ("editor", "admin"): """desk mark-all-seen search report decision-log picks-csv missing-texts
        fetch-texts story picks later dismissed comments flagged more-suggestions news next-story
        paste-text fetch-text approve dismiss put-off set-warning pick-state undo give-reason
        related mark-related insights move-up move-down api-reference openapi""",
    ("annotator", "admin"): "my-sets resume label",
    ("admin",): """sources new-source save-source preset source edit-source crawl-now pause-source
        resume-source remove-source new-upload upload publishing add-webhook start-write-back
        add-token send-test remove-destination retry-delivery revoke-token people new-person
        person password-link sets new-set guide guide-version set freeze remove-set set-csv
        set-threads agreement disagreements checks adjudicate make-check evaluations evaluation
        side-by-side models train schedule use-shipped make-live roll-back system
        retry-jobs resume-deliveries erasure""",
}
MAY = {name: roles for roles, names in TABLE.items() for name in names.split()}


def every_url(patterns=None, namespace=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from every_url(pattern.url_patterns, pattern.namespace or namespace)
        elif pattern.name != "api-root":
            name = f"{namespace}:{pattern.name}" if namespace else pattern.name
            names = pattern.pattern.converters
            yield name, reverse(name, kwargs={n: uuid4() if n == "token" else 999 for n in names})


def gets_in(client, user, path):
    """A missing row is a 404, which comes only after the door."""
    responses = []
    for method in (client.get, client.post, client.delete):
        if user:
            client.force_login(user)
        responses.append(method(path))
    allowed = [response for response in responses if response.status_code != 405]
    assert all(response.status_code < 500 for response in allowed)
    turned_away = {
        response.status_code in (401, 403) or getattr(response, "url", "").startswith("/login/?")
        for response in allowed
    }
    [is_turned_away] = turned_away
    return not is_turned_away


@pytest.mark.parametrize("role", ROLES)
def test_every_url_lets_in_exactly_the_roles_in_the_table(client, log_in, role):
    user = None if role == "anonymous" else log_in(role)
    found, expected = {}, {}
    for name, path in every_url():
        found[name] = gets_in(client, user, path)
        # The API takes a token, and no login.
        expected[name] = role in (() if name.startswith("api:") else MAY[name])
    assert found == expected
    assert MAY.keys() <= found.keys()


def test_an_editor_limited_to_one_source_sees_and_changes_nothing_of_another(
    client, log_in, source
):
    other = Source.objects.create(name="Other desk", ours=True)
    article = store_thread(thread("Secret words.", title="Secret story"), other).article
    comment = article.comments.get()
    log_in("editor", "colleague")
    client.post(f"/desk/comments/{comment.pk}/approve/", {"seen": digest(comment.text)})
    client.post(
        f"/desk/comments/{comment.pk}/warning/", {"seen": digest(comment.text), "warning": ""}
    )
    ids = {
        "article_id": article.pk,
        "comment_id": comment.pk,
        "decision_id": comment.decisions.get().pk,
    }
    ids["other_id"] = article.pk
    Desk.objects.create(editor=log_in("editor"), is_limited=True).sources.set([source])

    for pattern in desk_urls.urlpatterns:
        path = reverse(
            pattern.name, kwargs={name: ids[name] for name in pattern.pattern.converters}
        )
        responses = [
            client.post(path),
            *(client.get(f"{path}?q=secret&show=all{w}") for w in ("", "&warnings")),
        ]
        for response in responses:
            assert not re.search(b"Secret|Other desk", b"".join(response))
            if pattern.pattern.converters and pattern.name != "next-story":
                assert response.status_code in (404, 405)
    article.refresh_from_db()
    assert not article.text_wanted


def test_an_invitation_lets_one_person_choose_a_password_once(client, log_in, source):
    log_in("admin")
    page = client.post("/people/new/", {"username": "eve", "role": "editor", "sources": source.pk})
    link, invited = page.context["link"], Client()
    chosen = dict.fromkeys(("new_password1", "new_password2"), "a long enough pass phrase")
    assert (
        invited.post(invited.get(link).url, chosen, follow=True).redirect_chain[-1][0] == "/desk/"
    )
    assert "has expired" in Client().get(link).text
    eve = User.objects.get(username="eve")
    assert list(eve.desk.sources.all()) == [source]

    client.post(f"/people/{eve.pk}/", {"username": "eve", "role": "editor"})
    assert invited.get("/desk/").url.startswith("/login/")


def test_an_admin_cannot_lock_themselves_out(client, log_in):
    admin = log_in("admin")
    client.post(f"/people/{admin.pk}/", {"username": "admin", "role": "annotator"})
    assert client.get("/people/").status_code == 200


def test_each_role_lands_on_a_page_it_may_see(client, log_in):
    log_in("annotator")
    assert client.get("/").url == "/label/"
    log_in("editor")
    assert client.get("/").url == "/desk/"


def test_a_lapsed_login_sends_the_whole_page_to_log_in(client, db):
    headers = {"HX-Request": "true", "HX-Current-URL": "http://localhost/desk/4/"}
    response = client.post("/desk/comments/1/approve/", headers=headers)
    assert response["HX-Redirect"] == "/login/?next=/desk/4/"


def test_a_decision_needs_the_csrf_token(log_in):
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(log_in("editor"))
    assert strict.post("/desk/comments/1/approve/").status_code == 403


def test_pages_allow_only_their_own_scripts(client, db):
    assert "default-src 'self'" in client.get("/login/")["Content-Security-Policy"]
