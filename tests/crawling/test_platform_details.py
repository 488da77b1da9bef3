import json
from datetime import timedelta

import pytest
from django.utils import timezone

from crawling.models import Comment, Host, Source, Watch
from crawling.pages.page import Page
from crawling.platforms import coral, discourse, disqus
from crawling.platforms.registry import PLATFORMS, detect_platform
from crawling.sources.health import State, health_of
from tests.support import platforms as fakes
from tests.support.needs import shared_file
from tests.support.platforms import SECRET, START, Post, posts, source_on
from tests.support.site import Answer, crawl, story

pytestmark = pytest.mark.django_db


def sample(name):
    return json.loads(shared_file(f"samples/{name}").read_text())


def test_coral_loses_nothing_when_more_than_a_page_of_comments_share_one_time(new_site):
    fake = fakes.Coral(new_site(), new_site(), [Post(n, "Words.") for n in range(1, 131)])
    crawl(source_on(fake))
    assert Comment.objects.count() == 130


@pytest.mark.parametrize("kind", [fakes.Coral, fakes.Disqus])
@pytest.mark.parametrize(("secret", "cause"), [("", "needs the setting"), ("wrong-k3y", "")])
def test_a_missing_or_wrong_credential_is_named_and_never_repeated(
    new_site, kind, secret, cause, caplog
):
    fake = kind(new_site(), new_site(), posts(3))
    source = source_on(fake, secrets=dict.fromkeys(fake.secrets, secret))
    crawl(source)
    health = health_of(source)
    assert (health.state, Watch.objects.get().cause) == (State.FAILING, "credentials")
    assert cause in health.cause
    assert "wrong-k3y" not in health.cause + caplog.text


def test_a_credential_is_stored_encrypted_and_does_not_follow_a_redirect(new_site):
    fake, elsewhere = fakes.Disqus(new_site(), new_site(), posts(3)), new_site()
    fake.meddle = lambda asked: Answer("", 307, {"Location": elsewhere.url + asked.target})
    crawl(source_on(fake))
    assert elsewhere.log == []
    assert SECRET not in str([*Source.objects.values(), *Watch.objects.values()])


def test_disqus_is_left_alone_once_the_hours_quota_is_spent(new_site, monkeypatch):
    monkeypatch.setattr(disqus.Disqus, "hourly_quota", 2)
    monkeypatch.setattr("crawling.crawler.foreground.LONGEST_WAIT", timedelta())
    fake = fakes.Disqus(new_site(), new_site(), posts(230))
    source = source_on(fake)
    assert not crawl(source)
    assert (len(fake.api.log), Comment.objects.count()) == (2, 200)
    assert "quota" in health_of(source).cause


def test_disqus_saying_that_the_limit_is_reached_rests_it_until_the_next_hour(
    new_site, monkeypatch
):
    monkeypatch.setattr("crawling.crawler.foreground.LONGEST_WAIT", timedelta())
    fake = fakes.Disqus(new_site(), new_site(), posts(3))
    fake.meddle = lambda _: Answer({"code": 13, "response": "Limit exceeded"}, 400)
    crawl(source_on(fake))
    until = Host.objects.get(name=fake.api.url.removeprefix("http://")).resting_until
    assert (len(fake.api.log), until.minute, until > timezone.now()) == (1, 0, True)


def test_fewer_comments_than_stated_removes_nothing(new_site):
    fake = fakes.WordPress(new_site(), new_site(), posts(5))
    source = source_on(fake)
    crawl(source)
    fake.meddle = lambda _: Answer(
        [fake.record(fake.posts[0])], 200, {"X-WP-Total": 5, "X-WP-TotalPages": 1}
    )
    crawl(source)
    health = health_of(source)
    assert (health.comments, health.fetched, health.stated) == (5, 1, 5)
    assert "1 of the 5" in health.cause


def test_pages_that_never_end_are_given_up_on(new_site):
    fake = fakes.Disqus(new_site(), new_site(), posts(3))
    cursor = {"next": "0:0", "hasNext": True}
    fake.meddle = lambda _: {"code": 0, "cursor": cursor, "response": [fake.record(fake.posts[0])]}
    source = source_on(fake)
    crawl(source)
    assert "never end" in health_of(source).cause


def test_a_page_that_shows_only_the_latest_comments_does_not_remove_the_older(site):
    window = [Post(n, f"No. {n}", posted=START + timedelta(minutes=n)) for n in range(1, 6)]
    fake = fakes.Microdata(site, site, window[:3])
    source = source_on(fake)
    crawl(source)
    fake.posts[:] = window[2:]
    crawl(source)
    crawl(source)
    assert Comment.objects.filter(status="visible").count() == 5


def test_comments_in_a_page_without_ids_keep_their_rows(site):
    said = '<li class="comment"><b class="fn">A</b><time>{}</time><p class="comment-text">Yes.</li>'
    path = site.publish("ferries", extra=said.format("1 hour ago") * 2)
    source = fakes.source_for(site)
    crawl(source)
    site[path] = story("ferries", body=said.format("2 hours ago") * 2)
    crawl(source)
    assert list(Comment.objects.values_list("text", "status")) == [("Yes.", "visible")] * 2


def test_the_recorded_wordpress_page_and_replies(site):
    html = shared_file("samples/wordpress/rest/article-page.html").read_text()
    path = site.publish("x")
    site[path] = html.replace("http://news.example", site.url)
    replies = {"1": "comments-page1.json", "2": "comments-page2.json"}
    site["/wp-json/wp/v2/comments"] = lambda asked: Answer(
        sample(f"wordpress/rest/{replies[asked.query['page']]}"),
        200,
        {"X-WP-Total": 19, "X-WP-TotalPages": 2},
    )
    crawl(fakes.source_for(site, first_depth=1))
    assert site.asked_for("/wp-json/wp/v2/comments")[0].query["post"] == "1148"
    assert Comment.objects.count() == 19
    assert Comment.objects.get(key="5").posted.isoformat() == "2013-03-12T20:17:35+00:00"


def test_the_sample_replies_of_coral_and_discourse():
    nodes = sample("coral/constructed-comments.json")["response"]["data"]["comments"]["nodes"]
    comments = [coral.comment_of(node) for node in nodes]
    assert [c.status for c in comments] == ["visible", "visible", "removed", "removed", "held"]
    assert (comments[0].pick, comments[0].up, comments[1].parent) == (True, 3, "comment-0")
    post = discourse.comment_of(sample("discourse/topic_posts.json")["post_stream"]["posts"][0])
    assert (post.id, post.text, post.up) == ("123456", "Some text.", 3)


@pytest.mark.parametrize(
    ("markup", "name", "locator"),
    [
        ('{"shortUrlId":"/p/q3b4a","commentable":true}', "guardian", {"key": "/p/q3b4a"}),
        ('{"shortUrlId":"/p/q3b4a","commentable":false}', "guardian", None),
        ('<div id="coral_thread">{storyID: "s-1", x: 1}', "coral", {"id": "s-1"}),
        (
            r'{"disqusIdentifier":"7 http:\/\/a.example\/?p=7","disqusShortname":"a"}',
            "disqus",
            {"thread:ident": "7 http://a.example/?p=7"},
        ),
        (
            "<div id=disqus_thread>disqus_identifier = 'a' + id;",
            "disqus",
            {"thread:link": "https://a.example/x"},
        ),
        (
            '<div class="discourse-comments"><a href="https://f.example/t/a-topic/42/3">Go</a></div>',
            "discourse",
            {"topic": "42"},
        ),
        ('<link rel="https://api.w.org/" href="/?rest_route=/">', "wordpress", {"slug": "x"}),
    ],
)
def test_a_page_names_its_platform_and_its_thread(markup, name, locator):
    page = Page("https://a.example/x", story("x", body=markup).encode())
    found, settings = detect_platform(page)
    assert (found, PLATFORMS[found](None, settings).locate(page)) == (name, locator)
