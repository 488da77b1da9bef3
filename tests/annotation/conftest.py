import pytest
from django.contrib.auth.models import User
from django.test import Client

from annotation.models import Label, TestSet
from crawling.store import store_thread
from iicon_site.roles import save_user
from tests.support.threads import work


class Annotator:
    def __init__(self, name):
        self.user, self.client = User(username=name), Client()
        save_user(self.user, "annotator", "unused")
        self.client.force_login(self.user)

    def open(self, test_set):
        """The label that they are handed, or None when they are done."""
        self.page = self.client.get(f"/label/{test_set.pk}/", follow=True)
        return self.page.context.get("label")

    def answer(self, label, value, **more):
        sent = {"skip": 1} if value is None else {"label": value}
        return self.client.post(f"/label/{label.token}/", {"guide": 1, **sent, **more})

    def label_all(self, test_set, value_for):
        while label := self.open(test_set):
            self.answer(label, value_for(label.item))
        return Label.objects.filter(user=self.user)


@pytest.fixture
def admin(client, log_in):
    log_in("admin")
    return client


@pytest.fixture
def annotators(db):
    return [Annotator(name) for name in ("ann", "ben", "cat", "dan")]


@pytest.fixture
def make_set(admin, source):
    def make(*threads, **fields):
        for one in threads:
            store_thread(one, source)
        chosen = {"addresses": "\n".join(one.url for one in threads)}
        form = {"name": "Set", "copies": 3, "least_comments": 1, "method": "all", "count": 3}
        response = admin.post("/sets/new/", form | chosen | fields)
        assert response.status_code == 302, response.context["form"].errors
        work()
        return TestSet.objects.latest("pk")

    return make
