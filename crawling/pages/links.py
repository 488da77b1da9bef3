"""The addresses on a page that are worth following."""

import re
from urllib.parse import urlsplit

from crawling.addresses import site_of
from crawling.pages.page import Page

MOST_LINKS = 2_000
FEED_TYPES = ("application/rss+xml", "application/atom+xml")
NOT_A_PAGE = re.compile(
    r"\.(avif|css|csv|docx?|epub|exe|gif|gz|ico|ics|jpe?g|js|json|m4a|mov|mp[34]|pdf|png|pptx?|rss"
    r"|svg|txt|wav|web[mp]|xlsx?|xml|zip)$|/(feed|rss|trackback|wp-json)(/|$)",
    re.IGNORECASE,
)
# Links that do something, or that only show the same page with a form open.
AN_ACTION = re.compile(
    r"/(log|sign)[-_]?(in|out|up)(/|\?|$)|/wp-(admin|login)|/cdn-cgi/"
    r"|[?&](replytocom|share|action|add-to-cart|feed)=",
    re.IGNORECASE,
)
COMMENT_FEED = re.compile(r"comments? feed|/comments/(feed|default)|feed=comments", re.IGNORECASE)


def links_within(page: Page, site: str) -> list[str]:
    if "nofollow" in page.meta.get("robots", "").lower():
        return []
    references = dict.fromkeys(link.get("href", "") for link in page.tree.iter("a"))
    urls = dict.fromkeys(filter(None, map(page.resolve, references)))
    return [url for url in urls if site_of(url) == site and _leads_to_a_page(url)][:MOST_LINKS]


def feeds_of(page: Page) -> list[str]:
    return [
        url
        for link, url in page.related("alternate")
        if link.get("type") in FEED_TYPES
        and not COMMENT_FEED.search(f"{link.get('title', '')} {url}")
        # Blog engines give each article a feed of its comments, in any language.
        and not (urlsplit(page.url).path.count("/") > 2 and url.startswith(page.url))
    ]


def _leads_to_a_page(url: str) -> bool:
    return not NOT_A_PAGE.search(urlsplit(url).path) and not AN_ACTION.search(url)
