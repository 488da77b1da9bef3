import pytest

from crawling.models import Article, Comment
from crawling.store import store_thread
from picks.models import Decision
from tests.support.site import crawl, listing, redirect, source_for, story, story_path, story_text
from tests.support.threads import approve, thread

pytestmark = pytest.mark.django_db

OLD, NEW = story_path("old"), story_path("new")


def canonical(path):
    return f'<link rel="canonical" href="{path}">'


@pytest.fixture
def source(site):
    site.publish("old")
    source = source_for(site, ours=True)
    crawl(source)
    store_thread(thread({"text": "Picked.", "label": 7}, url=site.url + OLD), source)
    approve(Comment.objects.get())
    return source


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (redirect(NEW), story("old")),
        (redirect(NEW, 302), story("old")),
        (story("old", canonical(NEW)), story("old", canonical(NEW))),
    ],
    ids=["permanent", "temporary", "canonical"],
)
def test_an_article_that_moves_keeps_its_picks_and_labels(site, source, client, old, new):
    site.routes |= {OLD: old, NEW: new, "/": listing(NEW, f"{OLD}?utm_medium=x")}
    crawl(source)
    store_thread(thread("Picked.", "Later.", url=site.url + OLD), source)
    article = Article.objects.get()
    assert (article.url, article.comments.count()) == (site.url + NEW, 2)
    assert article.decisions.get().comment.label == 7
    for path in (OLD, NEW):
        assert client.get("/feeds/picks.json", {"url": site.url + path}).json()["picks"]


def test_a_story_rewritten_under_a_new_address_is_still_the_same_article(site, source):
    site.routes |= {OLD: redirect(NEW), NEW: story("new")}
    crawl(source)
    article = Article.objects.get()
    assert (article.text, article.decisions.count()) == ("\n\n".join(story_text("new")), 1)


def test_two_stored_copies_are_merged_with_every_decision(site, source):
    copy = store_thread(thread("Picked.", "Only here.", url=site.url + NEW), source).article
    for comment in copy.comments.all():
        approve(comment)
    site.routes |= {OLD: redirect(NEW), NEW: story("old")}
    crawl(source)
    assert Article.objects.get().visible_comments == 2
    assert sorted(Decision.objects.standing().values_list("text", flat=True)) == [
        "Only here.",
        "Picked.",
    ]
    assert Decision.objects.count() == 3


@pytest.mark.parametrize("target", ["/", OLD, "/2026/03/a-page-that-is-not-there"])
def test_a_canonical_address_that_every_page_has_merges_nothing(site, source, target):
    site.publish("a", "b")
    site.routes |= {story_path(name): story(name, canonical(target)) for name in "ab"}
    crawl(source)
    assert sorted(Article.objects.values_list("url", flat=True)) == [
        site.url + story_path(name) for name in ("a", "b", "old")
    ]


def test_a_redirect_to_another_story_or_the_home_page_merges_nothing(site, source):
    site.publish("new")
    crawl(source)
    for target in (NEW, "/"):
        site[OLD] = redirect(target)
        crawl(source)
        assert Article.objects.count() == 2
        assert Article.objects.get(decisions__isnull=False).title == "The story of old"
