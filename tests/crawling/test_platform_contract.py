"""What every comment platform must do."""

from contextlib import suppress
from itertools import count, pairwise

import pytest

from crawling.crawler.looking_up import platform_of, read_again
from crawling.fetching.visitor import Visitor
from crawling.models import Article, Comment, Watch
from crawling.platforms.registry import PLATFORMS
from crawling.problems import Problem
from crawling.sources.health import State, health_of
from tests.support.platforms import FAKES, Post, posts, source_on
from tests.support.site import Answer, crawl

pytestmark = pytest.mark.django_db

COUNT = 230


@pytest.fixture(params=[fake for name in PLATFORMS for fake in FAKES[name]])
def fake(request, new_site):
    return request.param(new_site(), new_site(), posts(COUNT))


@pytest.fixture
def crawled(fake):
    source = source_on(fake)
    assert crawl(source)
    return source


def visible():
    return dict(Comment.objects.filter(status="visible").values_list("key", "text"))


def expected(fake):
    return {str(post.id): post.text for post in fake.shown}


def test_it_reads_every_comment_on_every_page(fake, crawled):
    rows = {row.key: row for row in Comment.objects.all()}
    assert visible() == expected(fake)
    for post in fake.posts:
        row = rows[str(post.id)]
        assert (row.parent_key, row.name, row.posted) == (
            str(post.parent or ""),
            post.name,
            post.posted,
        )
        assert row.up == (post.likes if fake.has_votes else None)
        assert bool(row.pick) == (post.picked and fake.has_picks)
    assert len({row.author for row in rows.values()}) == 7
    assert "Comment" not in Article.objects.get().text
    assert (health_of(crawled).state, Watch.objects.get().fetched) == (State.WORKING, COUNT)


def test_reading_again_changes_only_what_was_edited_removed_added_or_restored(fake, crawled):
    revision = Article.objects.get().revision
    crawl(crawled)
    assert Article.objects.get().revision == revision

    fake.posts[7].text, fake.posts[120].removed = "Edited.", True
    fake.posts.append(Post(5000, "New.", posted=fake.posts[-1].posted))
    crawl(crawled)
    assert visible() == expected(fake)
    assert Comment.objects.get(key="1120").status == "removed"

    fake.posts[7].text, fake.posts[120].removed = posts(8)[7].text, False
    crawl(crawled)
    assert visible() == expected(fake)


@pytest.mark.parametrize(
    "failure",
    [
        Answer("Down", 500),
        Answer("<html><p>Oops</p></html>"),
        Answer({"unheard": "of"}),
        Answer("", 404),
    ],
    ids=["500", "html", "other-json", "404"],
)
def test_a_failure_on_a_later_page_removes_nothing_and_is_reported(fake, crawled, failure):
    def is_later(asked):
        said = f"{asked.target} {asked.body}"
        return any(sign in said for sign in ("page=2", "cursor=", "post_ids", '"after": "'))

    fake.meddle = lambda asked: is_later(asked) and failure
    crawl(crawled)
    assert visible() == expected(fake)
    assert health_of(crawled).state in (State.TROUBLED, State.FAILING)


def test_a_suddenly_empty_thread_removes_nothing_and_is_reported(fake, crawled):
    before = expected(fake)
    fake.posts.clear()
    crawl(crawled)
    assert visible() == before
    assert "now shows none" in health_of(crawled).cause


def test_a_comment_missed_because_the_pages_shifted_is_not_removed(fake, crawled):
    requests = count()

    def delete_an_early_one(asked):
        if next(requests) == 1:
            del fake.posts[0]

    fake.meddle = delete_an_early_one
    crawl(crawled)
    assert expected(fake).items() <= visible().items()


def test_it_waits_as_told_by_a_429_and_then_gets_everything(fake):
    source, requests = source_on(fake), count()
    fake.meddle = lambda _: next(requests) == 1 and Answer("", 429, {"Retry-After": "1"})
    assert crawl(source)
    assert visible() == expected(fake)
    times = [asked.at for asked in fake.api.log]
    assert max(later - earlier for earlier, later in pairwise(times)) >= 1


def test_one_comment_can_be_read_again_and_a_failure_to_do_so_removes_nothing(fake, crawled):
    def read(key):
        with Visitor(0) as visitor, suppress(Problem):
            read_again(Comment.objects.get(key=key), platform_of(crawled, visitor))
        return visible().get(key)

    fake.posts[7].text, fake.posts[8].removed = "Edited.", True
    fake.meddle = lambda _: Answer("", 404)
    assert None not in (read("1007"), read("1008"))
    fake.meddle = None
    assert (read("1007"), read("1008")) == ("Edited.", None)
