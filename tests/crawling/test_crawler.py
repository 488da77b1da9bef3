import gzip
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from datetime import timedelta
from itertools import count, pairwise

import pytest
from django.db import connection
from django.utils import timezone

from core.models import Job
from crawling.crawler import articles
from crawling.models import Article, Crawl, Host, Link, Watch
from crawling.sources.health import State, health_of
from tests.support.needs import program
from tests.support.platforms import Microdata, Post, source_on
from tests.support.site import (
    Answer,
    crawl,
    listing,
    redirect,
    source_for,
    story,
    story_path,
    story_text,
)

pytestmark = pytest.mark.django_db


def titles():
    return sorted(
        title.removeprefix("The story of ")
        for title in Article.objects.values_list("title", flat=True)
    )


def sitemap(site, *paths, kind="url", lastmod=""):
    dated = f"<lastmod>{lastmod}</lastmod>" if lastmod else ""
    entries = "".join(f"<{kind}><loc>{site.url}{path}</loc>{dated}</{kind}>" for path in paths)
    root = "urlset" if kind == "url" else "sitemapindex"
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


def test_it_finds_articles_through_links_feeds_and_gzipped_sitemap_indexes(site, new_site, helpers):
    other = new_site()
    site.publish("linked", "fed", "mapped")
    site["/"] = listing(
        "/news", f"{other.url}/2026/03/not-on-this-site", "/photo.jpg", "mailto:a@b.example"
    )
    site["/news"] = listing(story_path("linked") + "?utm_source=home#comments")
    site["/feed"] = (
        f"<rss><channel><item><link>{site.url}{story_path('fed')}</link></item></channel></rss>"
    )
    site["/index.xml"] = sitemap(site, "/part.xml.gz", kind="sitemap")
    site["/part.xml.gz"] = gzip.compress(sitemap(site, story_path("mapped")).encode())
    assert crawl(source_for(site, lists=f"{site.url}/feed\n{site.url}/index.xml"), helpers)

    assert titles() == ["fed", "linked", "mapped"]
    assert Article.objects.get(title__endswith="fed").text == "\n\n".join(story_text("fed"))
    assert other.log == site.asked_for("/photo.jpg") == []
    assert len(site.log) == len({asked.target for asked in site.log})
    assert all(asked.headers["User-Agent"].startswith("IICON/") for asked in site.log)


def test_the_first_crawl_goes_deep_and_later_ones_do_not(site, helpers):
    site["/"] = listing("/page/1")
    for n in range(1, 6):
        site[f"/page/{n}"] = listing(f"/page/{n + 1}", story_path(f"p{n}"))
        site[story_path(f"p{n}")] = story(f"p{n}")
    source = source_for(site, first_depth=4, later_depth=2)
    crawl(source, helpers)
    assert titles() == ["p1", "p2", "p3"]
    site.log.clear()
    crawl(source, helpers)
    assert [asked.path for asked in site.log if "/page" in asked.path] == ["/page/1"]


def test_an_endless_calendar_stops_at_the_budget_and_does_not_crowd_out_the_sitemap(site, helpers):
    site.publish("a", "b", "c")
    site["/"] = listing("/calendar/1")
    site["/calendar/*"] = lambda asked: listing(*(f"{asked.path}{n}" for n in range(5)))
    site["/sitemap.xml"] = sitemap(site, *map(story_path, "abc"))
    source = source_for(site, page_budget=12, lists=f"{site.url}/sitemap.xml")
    assert crawl(source, helpers)
    assert (titles(), len(site.log)) == (["a", "b", "c"], 12 + 1)
    assert "budget of 12 pages" in health_of(source).findings[0].message


def test_a_url_pattern_decides_what_is_an_article(site):
    site.publish("wanted", "other")
    crawl(source_for(site, url_pattern="wanted$"))
    assert titles() == ["wanted"]


def test_unchanged_pages_are_asked_for_conditionally(site):
    path = site.publish("a")

    def unless_known(body):
        return lambda asked: (
            Answer("", 304)
            if asked.headers["If-None-Match"] == '"1"'
            else Answer(body, 200, {"ETag": '"1"'})
        )

    site["/"] = unless_known(listing("/news"))
    site["/news"] = listing(path)
    source = source_for(site)
    crawl(source)
    site["/news"], site[story_path("b")] = listing(story_path("b")), story("b")
    crawl(source)
    assert [asked.headers["If-None-Match"] for asked in site.asked_for("/")] == [None, '"1"']
    assert titles() == ["a", "b"]


def test_robots_txt_and_its_delay_are_obeyed_after_redirects_too(site):
    site.publish("open", "secret")
    site["/robots.txt"] = "User-agent: iicon\nDisallow: /*secret\nCrawl-delay: 0.15\n"
    site["/"] = listing(story_path("open"), story_path("secret"), "/short")
    site["/short"] = redirect(story_path("secret"))
    crawl(source_for(site))
    assert (titles(), site.asked_for(story_path("secret"))) == (["open"], [])
    assert min(later.at - earlier.at for earlier, later in pairwise(site.log)) >= 0.15


def test_a_failing_robots_txt_allows_nothing(site):
    site.publish("a")
    site["/robots.txt"] = Answer("", 503)
    source = source_for(site)
    crawl(source)
    assert {asked.path for asked in site.log} == {"/robots.txt"}
    Host.objects.update(resting_until=timezone.now() + timedelta(hours=1))
    cause, consequence = health_of(source).findings
    assert "HTTP 503" in cause.message
    assert "leaves it alone until" in consequence.message


def test_it_backs_off_and_tries_again(site, helpers):
    path, requests = site.publish("a"), count()
    answers = [Answer("", 503, {"Retry-After": "1"}), Answer("", 500)]
    site[path] = lambda _: answers[n] if (n := next(requests)) < 2 else story("a")
    crawl(source_for(site), helpers)
    first, second, _ = site.asked_for(path)
    assert (titles(), second.at - first.at >= 1) == (["a"], True)


def test_cookies_last_across_redirects_and_crawls(site):
    path = site.publish("a")
    site[path] = lambda asked: (
        story("a")
        if asked.headers["Cookie"] == "seen=1"
        else redirect(path, 302, **{"Set-Cookie": "seen=1; Path=/"})
    )
    source = source_for(site)
    crawl(source)
    crawl(source)
    assert (titles(), site.log[-1].headers["Cookie"], len(site.asked_for(path))) == (
        ["a"],
        "seen=1",
        3,
    )


def page_saying(title, body=""):
    return f"<html><head><title>{title}</title></head><body><h1>{title}</h1>{body}</body></html>"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (redirect("/consent?back=1", 302), "a consent page"),
        (redirect("https://login.elsewhere.invalid/", 302), "a login"),
        (Answer("", 401), "a login"),
        (Answer("", 403, {"cf-mitigated": "challenge"}), "a robot check"),
        (page_saying("Just a moment..."), "a robot check"),
        (page_saying("The Gazette", '<form><input type="password"></form>'), "a login"),
        (
            page_saying("Before you continue", "<p>" + "We and our partners store data. " * 40),
            "a consent page",
        ),
        (
            '<html><body><div id="root"></div><script src="/app.js"></script></body></html>',
            "built by scripts",
        ),
        (redirect(story_path("a")), "in a loop"),
    ],
)
def test_a_wall_is_reported_and_not_stored(site, answer, cause):
    site[site.publish("a")] = answer
    site["/consent"] = story("cookies")
    source = source_for(site)
    crawl(source)
    health = health_of(source)
    assert (titles(), health.state, source.succeeded_at) == ([], State.FAILING, None)
    assert cause in health.cause


@pytest.mark.parametrize(
    ("routes", "cause"),
    [
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "robots.txt"),
        ({"/": listing("/news"), "/news": listing("/")}, "none looks like an article"),
        ({"/": page_saying("Under construction")}, "no links"),
        ({}, "HTTP 404"),
    ],
)
def test_an_empty_crawl_never_looks_like_success(site, routes, cause):
    site.routes |= routes
    source = source_for(site)
    crawl(source)
    health = health_of(source)
    assert (health.state, source.succeeded_at, source.explored) == (State.FAILING, None, False)
    assert cause in health.cause


def test_articles_without_a_known_platform_need_a_look(site):
    site.publish("a")
    source = source_for(site)
    crawl(source)
    health = health_of(source)
    assert (health.state, "No comment platform" in health.cause) == (State.TROUBLED, True)


def test_it_says_when_no_worker_is_running(site):
    source = source_for(site)
    assert health_of(source).state == State.STARTING
    Job.objects.update(due_at=timezone.now() - timedelta(minutes=1))
    assert "No worker is running" in health_of(source).cause


@pytest.fixture(params=[nullcontext, ThreadPoolExecutor], ids=["alone", "with helpers"])
def helpers(request):
    with request.param() as pool:
        yield pool


def test_one_page_that_breaks_the_parser_does_not_stop_the_rest(site, monkeypatch, helpers):
    site.publish("bad", "good")
    read = articles.read_article
    monkeypatch.setattr(
        articles, "read_article", lambda p, *rest: 1 / 0 if "bad" in p.url else read(p, *rest)
    )
    crawl(source_for(site), helpers)
    assert (titles(), Crawl.objects.get().problems["fault"]["count"]) == (["good"], 1)
    assert not Link.objects.filter(pending=True).exists()


def test_a_thread_is_read_often_while_it_is_active_and_less_as_it_goes_quiet(site):
    fake = Microdata(site, site, [Post(1, "Old.")])
    source = source_on(fake)
    waits = []
    for quiet in (timedelta(days=30), timedelta(days=1), timedelta(minutes=1)):
        fake.posts[0].posted = timezone.now() - quiet
        crawl(source)
        Article.objects.update(dated=timezone.now() - timedelta(days=60))
        crawl(source)
        watch = Watch.objects.get()
        waits.append(round((watch.due_at - watch.checked_at) / timedelta(minutes=5)) * 5)
    assert waits == [5 * 24 * 60, 4 * 60, 5]


@pytest.mark.django_db(transaction=True)
def test_two_sources_on_one_host_never_have_two_requests_open(site):
    site.publish(*"abcdef")
    for path, page in list(site.routes.items()):
        site[path] = lambda _, page=page: time.sleep(0.02) or page
    sources = [source_for(site, name=name) for name in ("one", "two")]
    threads = [threading.Thread(target=lambda s=s: (crawl(s), connection.close())) for s in sources]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [crawl.pages_read for crawl in Crawl.objects.all()] == [7, 7]
    assert site.most_at_once == 1


@pytest.mark.django_db(transaction=True)
def test_rendering_runs_scripts_and_answers_each_request_through_the_guard(
    site, new_site, settings
):
    program("chromium", "chromium-browser", "google-chrome")
    private = new_site()
    settings.IICON_FETCH_ALLOW = [site.url.removeprefix("http://")]
    path = site.publish("a")
    site[path] = '<html><body><div id="root"></div><script src="/app.js"></script></body></html>'
    site["/data"], site["/moved"] = {"html": story("a")}, redirect("/data")
    site["/away"] = redirect(f"{private.url}/redirected")
    script = f"""
        fetch("{private.url}/fetched").catch(() => {{}}); fetch("/away").catch(() => {{}});
        new WebSocket("ws://127.0.0.1:{private.server_port}/socket");
        new Image().src = "{private.url}/image";
        navigator.sendBeacon("{private.url}/beacon"); window.open("{private.url}/window");
        fetch("/moved").then((r) => r.json()).then((data) => {{ root.innerHTML = data.html; }});"""
    site["/app.js"] = Answer(script, 200, {"Content-Type": "text/javascript"})
    crawl(source_for(site, render=True))
    assert Article.objects.get().text == "\n\n".join(story_text("a"))
    assert private.log == []
    assert all(asked.headers["User-Agent"].startswith("IICON/") for asked in site.log)
