import gzip

import pytest

from benchmarks import pages as measure
from crawling.markup import plain_text
from crawling.pages.article import read_article
from crawling.pages.lists import entries_in
from crawling.pages.page import Page
from crawling.platforms.registry import detect_platform
from tests.support.needs import shared_file
from tests.support.site import listing, story, story_text
from tests.support.threads import URL


def test_real_pages_are_read_and_classed_well_enough():
    articles, listings = measure.saved_pages(shared_file("pages"))
    assert measure.body_f1(articles) >= 0.965
    for known in (True, False):
        assert measure.taken_for_articles(articles, with_address=known) >= 0.97 * len(articles)
        assert measure.taken_for_articles(listings, with_address=known) <= 0.1 * len(listings)


def test_a_real_guardian_page_is_recognised():
    page = Page(URL, gzip.decompress(shared_file("pages/guardian-2025/4370.html.gz").read_bytes()))
    api = "https://discussion.theguardian.com/discussion-api"
    assert detect_platform(page) == ("guardian", {"api": api})


def test_comments_inside_the_article_element_stay_out_of_its_text():
    said = f"<p>{'A reader writes at length about the ferry. ' * 8}</p>"
    comments = f'<div itemtype="https://schema.org/Comment">{said}</div><div class=say>{said}</div>'
    page = Page(URL, story("a").replace("</article>", f"{comments}</article>").encode())
    assert read_article(page, URL, ".say").text == "\n\n".join(story_text("a"))


@pytest.mark.parametrize(
    ("header", "head"),
    [("text/html; charset=koi8-r", ""), ("text/html", '<meta charset="koi8-r">')],
)
def test_a_page_is_decoded_as_it_declares(header, head):
    page = Page(URL, story("паром", head).encode("koi8-r"), {"Content-Type": header})
    assert read_article(page, URL).title == "The story of паром"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>One\ntwo<br>three</p><p>1 &lt; 2 &amp;amp;</p>", "One two\nthree\n\n1 < 2 &amp;"),
        ("<p><blockquote><p>Said</p></blockquote>Reply</p></p>", "> Said\n\nReply"),
        ('Hi <img class="emoji" alt=":)"><script>alert(1)</script><![x]>', "Hi :)"),
        ("<ul><li>a<li>b</ul>", "a\nb"),
        ("<b>" * 50_000 + "deep", "deep"),
    ],
    ids=range(5),
)
def test_markup_becomes_the_readers_words(html, text):
    assert plain_text(html) == text


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (gzip.compress(bytes(60_000_000), 1), "larger than 50 MB"),
        (b'<!DOCTYPE x [<!ENTITY e "x">]><urlset><url><loc>/&e;</loc></url></urlset>', "entities"),
        (b'<!DOCTYPE x [<!ENTITY e "x">]><rss><item><link>/&e;</link></item></rss>', "entities"),
        (b"<html><body>Not found", "neither"),
    ],
    ids=range(4),
)
def test_a_list_that_cannot_be_trusted_is_refused(body, cause):
    with pytest.raises(ValueError, match=cause):
        entries_in(URL, body)


def test_extract_reads_saved_pages_and_goes_on_past_a_missing_one(iicon, tmp_path):
    head = '<meta name="author" content="Ida Quill">'
    head += '<meta property="article:published_time" content="2026-03-01T10:00+01:00">'
    (tmp_path / "a.html.gz").write_bytes(gzip.compress(story("a", head).encode()))
    (tmp_path / "b.html").write_text(listing("/x"))
    article, other = iicon.records("extract", tmp_path / "a.html.gz", tmp_path / "b.html")
    assert article == {
        "file": str(tmp_path / "a.html.gz"),
        "is_article": True,
        "title": "The story of a",
        "text": "\n\n".join(story_text("a")),
        "published": "2026-03-01T09:00:00Z",
        "authors": ["Ida Quill"],
    }
    assert other["is_article"] is False
    done = iicon.run("extract", tmp_path / "gone.html", tmp_path / "a.html.gz", status=1)
    assert "The story of a" in done.stdout
    assert done.stderr.splitlines()[0].endswith("gone.html: No such file or directory")
