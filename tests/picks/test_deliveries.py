"""What every publishing target must do, and each one's own traps."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone
from standardwebhooks import Webhook

from core.models import Job
from crawling.models import Comment, Source, Watch
from crawling.sources.saving import save_source
from crawling.store import store_thread
from picks import decisions
from picks.desk.cards import cards_for
from picks.models import Delivery, Pick
from picks.publishing import deliveries
from picks.publishing.targets.registry import TARGETS
from tests.support import platforms as fakes
from tests.support.platforms import posts, source_on
from tests.support.site import Answer, crawl, source_for
from tests.support.threads import approve, thread, work

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def admin(client, log_in):
    log_in("admin")
    return client


def state(decision):
    return cards_for(decision.article, [decision.comment_id])[0].state


def fast_forward():
    for model in (Delivery, Job):
        model.objects.update(due_at=timezone.now())
    work()


class Far:
    """The far end of a target: what it shows as picked, and a switch to make it fail."""

    def __init__(self, name, admin, new_site):
        kind = fakes.Coral if name == "coral" else fakes.WordPress
        self.fake = kind(new_site(), new_site(), posts(4))
        self.source = source_on(self.fake, secrets=self.fake.secrets or {"password": "p"})
        self.source.platform_settings["user"] = "ed"
        self.source.save()
        crawl(self.source)
        self.events, self.failure = [], None
        if name == "webhook":
            self.receiver = new_site()
            self.receiver["/hook"] = self.receive
            page = admin.post(
                f"/sources/{self.source.pk}/webhooks/", {"url": f"{self.receiver.url}/hook"}
            )
            self.secret = page.context["secret"]
        else:
            self.source.destinations.create(target=name)
            self.fake.meddle = lambda _: self.failure

    def receive(self, asked):
        if self.failure:
            return self.failure
        self.events.append(Webhook(self.secret).verify(asked.body, dict(asked.headers)))
        if post := self.fake.post(self.events[-1]["data"].get("comment")):
            post.picked = self.events[-1]["type"] == "comment.picked"
        return "Thanks"

    @property
    def picked(self):
        return [post.id for post in self.fake.posts if post.picked]

    def approve(self, key):
        return approve(Comment.objects.get(key=key))


@pytest.fixture(params=TARGETS)
def far(request, admin, new_site):
    return Far(request.param, admin, new_site)


@pytest.fixture
def hook(admin, new_site):
    return Far("webhook", admin, new_site)


def test_a_pick_goes_live_and_is_withdrawn_by_undo(far):
    decision = far.approve(1001)
    assert (state(decision), far.picked) == ("sending", [])
    work()
    assert (state(decision), far.picked) == ("live", [1001])
    decisions.undo(decision, decision.editor)
    work()
    assert far.picked == []


@pytest.mark.parametrize("change", [{"removed": True}, {"text": "Edited.", "revision": 2}])
def test_a_pick_changed_on_an_old_thread_is_found_by_id_and_withdrawn_everywhere(far, change):
    decision = far.approve(1001)
    work()
    Watch.objects.update(due_at=timezone.now() + timedelta(days=300))
    vars(far.fake.post(1001)).update(change)
    Pick.objects.update(recheck_at=timezone.now())
    fast_forward()
    assert (state(decision), far.picked) == ("withdrawn", [])


def test_a_queued_send_is_cancelled_when_the_comment_is_removed(far):
    decision = far.approve(1001)
    store_thread(thread({"id": 1001, "status": "removed"}, url=decision.article.url), far.source)
    work()
    assert (far.picked, list(Delivery.objects.values_list("state", flat=True))) == (
        [],
        ["cancelled"],
    )


def test_an_outage_is_retried_and_then_shown_as_failed_until_someone_retries(
    far, admin, monkeypatch
):
    monkeypatch.setattr(deliveries, "RETRY_SECONDS", (0.05, 0.05))
    far.failure = Answer("", 503)
    decision = far.approve(1001)
    work()
    assert (state(decision), Delivery.objects.get().failures) == ("failed", 3)
    assert "HTTP 503" in admin.get(f"/sources/{far.source.pk}/publishing/").text
    far.failure = None
    admin.post(f"/deliveries/{Delivery.objects.get().pk}/retry/")
    work()
    assert (state(decision), far.picked) == ("live", [1001])


def test_retrying_an_old_withdrawal_does_not_take_down_a_newer_pick(far, admin, monkeypatch):
    monkeypatch.setattr(deliveries, "RETRY_SECONDS", ())
    decision = far.approve(1001)
    work()
    far.failure = Answer("", 400)
    decisions.undo(decision, decision.editor)
    work()
    far.failure = None
    far.approve(1001)
    work()
    admin.post(f"/deliveries/{Delivery.objects.get(state='failed').pk}/retry/")
    work()
    assert far.picked == [1001]


def test_webhooks_keep_their_order_and_their_ids_across_retries(hook):
    first = hook.approve(1000)
    work()
    hook.failure = Answer("", 429, {"Retry-After": "600"})
    hook.approve(1001)
    decisions.undo(first, first.editor)
    work()
    assert Delivery.objects.get(failures=1).due_at > timezone.now() + timedelta(seconds=590)
    assert len(hook.receiver.log) == 2
    hook.failure = None
    fast_forward()
    assert [(event["type"], event["data"]["comment"]) for event in hook.events] == [
        ("comment.picked", "1000"),
        ("comment.picked", "1001"),
        ("comment.withdrawn", "1000"),
    ]
    ids = [asked.headers["webhook-id"] for asked in hook.receiver.log]
    assert (ids[1] == ids[2], len(set(ids))) == (True, 3)
    assert hook.events[0]["data"]["text"] == hook.fake.posts[0].text
    assert set(hook.events[2]["data"]) == {"article", "id", "comment", "reason"}


def test_a_send_that_may_have_arrived_is_followed_by_a_withdrawal(hook):
    hook.failure = Answer("", 500)
    decision = hook.approve(1001)
    work()
    hook.failure = None
    decisions.undo(decision, decision.editor)
    work()
    assert [event["type"] for event in hook.events] == ["comment.withdrawn"]


def test_the_test_button_and_the_secret_shown_once(hook, admin, settings):
    destination = hook.source.destinations.get()
    page = admin.post(f"/destinations/{destination.pk}/test/", follow=True)
    work()
    assert (hook.events[0]["type"], hook.secret in page.text + destination.encrypted_secret) == (
        "webhook.test",
        False,
    )
    settings.IICON_FETCH_ALLOW = []
    admin.post(f"/destinations/{destination.pk}/test/")
    work()
    assert "private address" in Delivery.objects.get(state="failed").error


@pytest.mark.parametrize("change", [{"removed": True}, {"text": "Edited.", "revision": 2}])
def test_coral_never_features_a_comment_that_was_rejected_or_edited_meanwhile(
    admin, new_site, change
):
    far = Far("coral", admin, new_site)
    decision = far.approve(1001)
    vars(far.fake.post(1001)).update(change)
    Job.objects.exclude(kind="deliver").delete()
    work()
    assert not any("mutation" in json.loads(asked.body)["query"] for asked in far.fake.api.log)
    assert state(decision) == "withdrawn"


def test_a_real_wordpress_stores_a_pick_only_once_its_meta_key_is_registered(admin, wordpress):
    password = wordpress.php(
        "echo WP_Application_Passwords::create_new_application_password(1, ['name' => 'x'])[0];"
    )
    settings = {"api": f"{wordpress.url}/wp-json/", "user": "admin"}
    source = source_for(
        wordpress,
        ours=True,
        first_depth=1,
        platform="wordpress",
        platform_settings=settings,
        secrets={"password": "wrong"},
    )
    crawl(source)

    def tested():
        admin.post(f"/sources/{source.pk}/write-back/")
        work()
        return Delivery.objects.latest("pk").error

    assert "Check the credentials" in tested()
    source.secrets = {"password": password}
    save_source(source)
    crawl(source)
    assert "Register that meta key" in tested()
    decision = approve(Comment.objects.get(key="7"))
    work()
    assert state(decision) == "failed"

    wordpress.register_pick_key()
    assert tested() == ""
    admin.post(f"/deliveries/{Delivery.objects.get(event='picked').pk}/retry/")
    work()
    stored = "var_export((bool) get_comment_meta(7, 'editors_pick', true));"
    assert (state(decision), wordpress.php(stored)) == ("live", "true")

    wordpress.php("wp_set_comment_status(7, 'hold');")
    Pick.objects.update(recheck_at=timezone.now())
    fast_forward()
    assert (state(decision), wordpress.php(stored)) == ("withdrawn", "false")
    assert "mail.example" not in str([*Delivery.objects.values(), *Source.objects.values()])
