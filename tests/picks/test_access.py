import pytest
from django.test import Client
from django.urls import reverse

from picks.urls import urlpatterns

DESK_PATHS = [
    reverse(pattern.name, kwargs=dict.fromkeys(pattern.pattern.converters, 999))
    for pattern in urlpatterns
]


def status(client, path):
    response = client.get(path)
    return client.post(path).status_code if response.status_code == 405 else response.status_code


@pytest.mark.parametrize("path", DESK_PATHS)
def test_only_editors_and_admins_reach_the_desk(client, log_in, path):
    assert client.get(path).url.startswith("/login/")
    log_in("annotator")
    assert status(client, path) == 403
    for role in ("editor", "admin"):
        log_in(role)
        assert status(client, path) == 404 if "999" in path else status(client, path) < 400


def test_each_role_lands_on_a_page_it_may_see(client, log_in):
    log_in("annotator")
    assert client.get("/").status_code == 200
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
