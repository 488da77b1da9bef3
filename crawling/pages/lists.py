"""Feeds and sitemaps: the lists of articles that a site keeps for programs."""

import re
import zlib
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO
from time import strftime
from xml.etree.ElementTree import ParseError

import feedparser
from defusedxml.ElementTree import iterparse

from crawling.addresses import resolve

# The sitemap protocol's own limit.
MAX_LIST_BYTES = 52_428_800
GZIP = b"\x1f\x8b"
ROOT_ELEMENT = re.compile(rb"<(?:\w+:)?(urlset|sitemapindex|rss|feed|RDF|html)\b")


@dataclass(frozen=True)
class Entry:
    url: str
    dated: datetime | None
    is_list: bool = False


def entries_in(url: str, body: bytes) -> list[Entry]:
    """Raises ValueError with the cause if this is neither a feed nor a sitemap."""
    if body.startswith(GZIP):
        body = _unzipped(body)
    root = ROOT_ELEMENT.search(body[:5000])
    if root and root[1] in (b"urlset", b"sitemapindex"):
        return _sitemap_entries(url, body.lstrip())
    if root and root[1] != b"html":
        return _feed_entries(url, body)
    if body.lstrip().startswith(b"http"):
        lines = body.decode(errors="replace").split()
        return [Entry(address, None) for line in lines if (address := resolve(url, line))]
    raise ValueError("it is neither a feed nor a sitemap")


def _unzipped(body: bytes) -> bytes:
    try:
        unzipped = zlib.decompressobj(wbits=31).decompress(body, MAX_LIST_BYTES + 1)
    except zlib.error:
        raise ValueError("its compression is damaged") from None
    if len(unzipped) > MAX_LIST_BYTES:
        raise ValueError("it is larger than 50 MB once unpacked")
    return unzipped


def _sitemap_entries(url: str, body: bytes) -> list[Entry]:
    entries = []
    try:
        for _, element in iterparse(BytesIO(body)):
            name = element.tag.rpartition("}")[2]
            if name in ("url", "sitemap"):
                stated = element.findtext("{*}lastmod") or element.findtext(
                    ".//{*}publication_date"
                )
                if address := resolve(url, element.findtext("{*}loc", "")):
                    entries.append(Entry(address, _time(stated or ""), name == "sitemap"))
                element.clear()
    except (ParseError, ValueError, LookupError):
        if not entries:
            raise ValueError("its XML is damaged, or declares entities") from None
    return entries


def _feed_entries(url: str, body: bytes) -> list[Entry]:
    if b"<!ENTITY" in body:
        raise ValueError("its XML declares entities")
    # A stream, because feedparser would open a file that plain bytes happened to name.
    feed = feedparser.parse(BytesIO(body), sanitize_html=False, resolve_relative_uris=False)
    entries = []
    for entry in feed.entries:
        stated = dict(entry).get("updated_parsed") or entry.get("published_parsed")
        if address := resolve(url, entry.get("feedburner_origlink") or entry.get("link", "")):
            entries.append(
                Entry(address, _time(strftime("%Y-%m-%dT%H:%M:%S", stated) if stated else ""))
            )
    return entries


def _time(stated: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(stated.strip())
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
