import pytest
from bs4 import BeautifulSoup

from crawling.models import Article, Source
from crawling.sources.saving import save_source
from crawling.store import store_thread
from ranking.models import TrainedModel
from tests.support.threads import run_due_jobs, thread, work

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def stories(client, log_in, source, sample, encoder):
    log_in("admin")
    articles = [store_thread(one, source).article for one in sample]
    run_due_jobs()
    return articles


def listed(client, article):
    return [row["other"] for row in client.get(f"/desk/{article.pk}/related/").context["related"]]


def test_the_page_lists_related_stories_with_their_links_and_stays_current(
    client, stories, sample, source
):
    assert set(listed(client, stories[0])[:2]) == {stories[6], stories[8]}
    page = BeautifulSoup(client.get(f"/desk/{stories[0].pk}/related/").content, "html.parser")
    first = page.select_one(".related")
    assert "wall" in [tag.text for tag in first.select("li")]
    assert len(first.select("details > div")) == 2

    follow_up = thread(
        url="https://courier.example/new", title=sample[8].title, text=sample[8].text
    )
    without_comments = store_thread(follow_up, source).article
    run_due_jobs()
    assert stories[0] in listed(client, without_comments)[:3]
    assert without_comments in listed(client, stories[0])[:3]


def test_only_approved_links_between_our_sources_are_published(client, stories, source):
    theirs = Source.objects.create(name="Theirs")
    Article.objects.filter(pk=stories[8].pk).update(source=theirs)
    for other, answer in ((6, "yes"), (8, "yes"), (2, "no"), (3, "yes"), (3, "")):
        client.post(f"/desk/{stories[0].pk}/related/{stories[other].pk}/", {"related": answer})

    def published():
        return client.get("/feeds/picks.json", {"url": stories[0].url}).json()["related"]

    assert published() == [{"url": stories[6].url, "title": stories[6].title}]
    source.ours = False
    save_source(source)
    assert published() == []


def test_marks_are_what_retraining_learns_from(client, stories):
    client.post("/models/train/", {"kind": "related"})
    work()
    assert "There are 0" in TrainedModel.objects.get().note
    for article in stories:
        for other in stories:
            if other != article:
                answer = "yes" if article.keywords[0] in other.keywords else "no"
                client.post(f"/desk/{article.pk}/related/{other.pk}/", {"related": answer})
    client.post("/models/train/", {"kind": "related"})
    work()
    model = TrainedModel.objects.latest("pk")
    assert (model.state, model.comparison["articles"] > 0) == ("ready", True)
    client.post(f"/models/{model.pk}/live/")
    run_due_jobs()
    assert set(listed(client, stories[0])[:2]) == {stories[6], stories[8]}
