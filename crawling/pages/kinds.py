"""Tells articles from listings by weighing signs that sites in general give."""

import re
from collections import Counter
from urllib.parse import unquote, urlsplit

from lxml.html import HtmlElement

from crawling.pages.json_ld import types_of
from crawling.pages.page import Page

ARTICLE_FROM = 2.0
ARTICLE_TYPE = re.compile(r"\w*(Article|BlogPosting|ForumPosting)\b")
LISTING_TYPES = frozenset(["CollectionPage", "ProfilePage", "SearchResultsPage"])
LISTING_WORDS = frozenset(
    """archive archives author authors calendar categories category collection collections hub
    label latest list page profile search section sections tag tagged tags topic topics
    trending""".split()
)
SERVICE_WORDS = frozenset(
    """about about-us advertise contact contact-us cookie-policy cookies faq help imprint jobs
    login newsletter newsletters privacy privacy-policy register signin subscribe terms""".split()
)
LISTING_QUERY = re.compile(r"(^|&)(author|cat|m|page|paged|q|s|tag)=")
HOME_PATH = re.compile(r"/?([a-z]{2}([-_][a-z]{2})?/?)?((index|home|default)(\.\w+)?)?")
DATE_ARCHIVE = re.compile(r"/(19|20)\d\d([/-](\d\d?|[a-z]{3})){0,2}/?$")
DATED_OR_NUMBERED = re.compile(
    r"/(19|20)\d\d[/-]\w+[/-].|\d{5}|[?&](p|id)=\d|/(?=[a-z]*\d)\w{8,}\?"
)
FILE_ENDING = re.compile(r"\.[a-z]{3,5}$")
# Blog engines say on the body element what they are showing.
LISTING_BODY_CLASSES = frozenset(["archive", "blog", "home", "search-results"])


def is_article(page: Page) -> bool:
    address = page.url or page.canonical or page.meta.get("og:url")
    from_address = address_weight(address) if address else 0.5
    return from_address + _markup_weight(page) + _layout_weight(page.tree) >= ARTICLE_FROM


def address_weight(url: str) -> float:
    """Above 0 if the address looks like an article's."""
    parts = urlsplit(url if "://" in url else "")
    path = unquote(parts.path).lower()
    if HOME_PATH.fullmatch(path) and not parts.query and not parts.fragment:
        return -7
    segments = [FILE_ENDING.sub("", segment) for segment in path.split("/") if segment] or [""]
    slug_words = max(len(re.findall(r"[^\W\d_]+", segment)) for segment in segments)
    if segments[-1] in SERVICE_WORDS or LISTING_QUERY.search(parts.query):
        return -4
    if DATE_ARCHIVE.search(path) or LISTING_WORDS.intersection(segments[-3:]):
        return -4 if slug_words < 5 else -1
    if slug_words >= 4 or DATED_OR_NUMBERED.search(f"{path}?{parts.query}"):
        return 2
    return 0 if slug_words == 3 or re.search(r"\d", path) else -1


def _markup_weight(page: Page) -> float:
    types = [name for node in page.json_ld for name in types_of(node)]
    in_json_ld = sum(bool(ARTICLE_TYPE.match(name)) for name in types)
    in_microdata = sum(
        bool(ARTICLE_TYPE.search(element.get("itemtype", "")))
        for element in page.tree.iterfind(".//*[@itemtype]")
    )
    body = page.tree.find("body")
    body_classes = set() if body is None else set(body.get("class", "").split())
    signs = [
        (3.5, 1 <= in_json_ld <= 3),
        (1.5, 1 <= in_microdata <= 3),
        (-1.5, in_json_ld > 3 or in_microdata > 3),
        (1.5, page.meta.get("og:type", "").lower() == "article"),
        (2, "article:published_time" in page.meta),
        (-4, not LISTING_TYPES.isdisjoint(types)),
        (1.5, "single" in body_classes),
        (-3, "single" not in body_classes and not LISTING_BODY_CLASSES.isdisjoint(body_classes)),
    ]
    return sum(weight for weight, seen in signs if seen)


def _layout_weight(tree: HtmlElement) -> float:
    """An article's paragraphs share a parent. A listing's teasers each have a linked heading."""
    prose: Counter[HtmlElement | None] = Counter()
    for paragraph in tree.iter("p"):
        linked = sum(len(link.text_content()) for link in paragraph.iter("a"))
        prose[paragraph.getparent()] += len(" ".join(paragraph.text_content().split())) - linked
    longest = max(prose.values(), default=0)
    teasers = sum(
        heading.find(".//a") is not None or next(heading.iterancestors("a"), None) is not None
        for heading in tree.iter("h1", "h2", "h3")
    )
    has_one_headline = len(tree.findall(".//h1")) == 1
    signs = [
        (1.5, longest >= 200),
        (1, longest >= 1000),
        (-1.5, teasers >= 5 and longest < 1000),
        (-1.5, longest < prose.total() / 5),
        (1, teasers < 5 and has_one_headline and longest >= 100),
        (0.5, teasers < 5 and tree.find(".//article") is not None),
    ]
    return sum(weight for weight, seen in signs if seen)
