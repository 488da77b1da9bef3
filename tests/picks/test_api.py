import pytest
from django.test import Client

from crawling.models import Article, Source
from crawling.store import store_thread
from picks.models import ApiToken, Decision
from tests.support.threads import URL, run_due_jobs, thread

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def cms(client, log_in, source):
    log_in("admin")

    def with_token(**fields):
        secret = client.post(f"/sources/{source.pk}/tokens/", {"name": "CMS", **fields}).context[
            "secret"
        ]
        assert secret not in str(list(ApiToken.objects.values()))
        return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})

    return with_token


def post(cms, path, body):
    return cms.post(f"/api/v1/{path}", body, "application/json")


def test_a_cms_pushes_a_thread_approves_a_suggestion_and_removes_it(cms, sample, encoder):
    cms, story = cms(may_decide="on"), sample[0].model_dump(mode="json")
    article = {"url": story["url"]}
    assert post(cms, "threads", story).json()["new_comments"] == len(story["comments"])
    assert cms.get("/api/v1/suggestions", article).json() == {
        "is_current": False,
        "suggestions": [],
    }
    run_due_jobs()
    first, second, *rest = cms.get("/api/v1/suggestions", article).json()["suggestions"]
    assert (len(rest), bool(first["reasons"])) == (3, True)

    assert post(cms, "picks", article | first | {"text_hash": "old"}).status_code == 409
    for suggestion in (first, first, second):
        assert post(cms, "picks", article | suggestion).json()["state"] == "live"
    assert list(Decision.objects.values_list("token", "position")) == [("CMS", 1), ("CMS", 2)]

    assert (
        cms.delete(
            "/api/v1/picks", query_params=article | {"comment": second["comment"]}
        ).status_code
        == 204
    )
    post(cms, "removals", article | {"comments": [first["comment"]]})
    post(cms, "threads", story)
    assert [pick["state"] for pick in cms.get("/api/v1/picks", article).json()] == ["withdrawn"]
    assert cms.get("/feeds/picks.json", article).json()["picks"] == []


def test_a_removal_that_overtakes_its_comment_still_holds(cms):
    cms = cms()
    post(cms, "removals", {"url": URL, "comments": [1]})
    post(cms, "threads", thread("Late.").model_dump(mode="json"))
    assert cms.get("/api/v1/comments", {"url": URL, "comment": "1"}).status_code == 404


def test_a_token_does_only_what_it_was_made_for(cms, client, source):
    theirs = store_thread(
        thread("Theirs.", url=f"{URL}-theirs"), Source.objects.create(name="B")
    ).article
    store_thread(thread("Ours."), source)
    cms = cms()
    words = cms.get("/api/v1/comments", {"url": URL, "comment": "1"}).json()
    assert post(cms, "picks", {"url": URL, **words}).status_code == 403
    assert cms.get("/api/v1/suggestions", {"url": theirs.url}).status_code == 404
    assert post(cms, "removals", {"url": theirs.url, "comments": ["1"]}).status_code == 403
    assert Article.objects.get(pk=theirs.pk).visible_comments == 1

    client.post(f"/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert cms.get("/api/v1/picks", {"url": URL}).status_code == 401


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"url": "ftp://x"}, 422, "url: must be a web address"),
        ({"url": URL, "comments": [{"id": 1}]}, 422, "comments.0.text: Field required"),
        ({"url": URL, "comments": [{"id": 1, "text": ""}] * 2}, 422, "2 comments have the id"),
        ("{", 400, "Cannot parse"),
        ("[" * 100_000, 400, "Cannot parse"),
        ('"' + "x" * 20_000_000, 413, "20 MB"),
    ],
    ids=range(6),
)
def test_bad_input_gets_its_cause(cms, body, status, cause):
    response = post(cms(), "threads", body)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)


def test_the_reference_lists_every_operation(client, log_in):
    log_in("editor")
    paths = client.get("/api/openapi.json").json()["paths"]
    operations = [
        f"{method.upper()} {path}" for path, methods in paths.items() for method in methods
    ]
    page = client.get("/api/").text
    assert (len(operations), [one for one in operations if one not in page]) == (7, [])
