import pytest
from bs4 import BeautifulSoup

from core.hashing import digest
from crawling.models import Comment
from crawling.store import store_thread
from tests.support.threads import run_due_jobs, thread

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

    def inbox(self, query=""):
        page = BeautifulSoup(self.client.get(f"/desk/?{query}").content, "html.parser")
        return [" ".join(row.text.split()) for row in page.select(".row")]

    def comments(self, within="#suggestions", tab=""):
        inputs = self.page(tab).select(f"{within} [name=shown]".strip())
        return [Comment.objects.get(pk=field["value"]) for field in inputs]

    def decide(self, action, comment, **fields):
        path, seen = (
            f"/desk/comments/{comment.pk}/{action}/",
            {"seen": digest(comment.text), **fields},
        )
        return self.client.post(path, seen, headers=HTMX).text


@pytest.fixture
def desk(encoder, client, log_in, source, sample):
    log_in("editor")
    desk = Desk(client, source)
    desk.store(sample[0])
    return desk
