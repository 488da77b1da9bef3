"""A crawl of saved news pages on loopback, against Scrapy with trafilatura."""

import json
import re
from statistics import median
from urllib.parse import urlsplit
from uuid import uuid4
from zlib import crc32

from benchmarks.pages import Saved, saved_pages
from benchmarks.speed.measuring import Bench, report, run, run_iicon
from tests.support.site import Site, listing

STORY = "/2026/03/a-saved-story-{}"
LINK = re.compile(rb"""(<a\s[^>]*?href=")([^"]*)""", re.IGNORECASE)
CANONICAL = re.compile(rb"""rel=["']?canonical""", re.IGNORECASE)
SIZES = {20: 3, 167: 3, 835: 1}


def against_the_peer(bench: Bench) -> None:
    articles, output = saved_pages(bench.pages)[0], bench.folder / "scrapy.jsonl"
    for size, repeats in SIZES.items():
        site = site_of_saved_pages(articles, size)
        ours, theirs = [], []
        for _ in range(repeats):
            iicon = bench.installation(f"crawl-{uuid4()}")
            iicon.run("export")
            options = ("--delay", 0, "--platform", "none", "--format", "json")
            ours.append(run_iicon(iicon, "crawl", site.url, *options))
            theirs.append(run(bench.peer("crawl", f"{site.url}/", output)))
        site.shutdown()
        own, peer = (median(one.seconds for one in runs) for runs in (ours, theirs))
        found = json.loads(ours[0].output)["articles"], len(output.read_text().splitlines())
        report(
            f"`crawl`, {size} articles",
            f"{own:.1f} s against {peer:.1f} s: {peer / own:.2f}x "
            f"(articles found: {found[0]} and {found[1]})",
        )


def site_of_saved_pages(articles: list[Saved], size: int) -> Site:
    """Each link to a page's own site is made to lead to one of these pages."""

    def relinked(saved: Saved) -> bytes:
        def relink(link: re.Match[bytes]) -> bytes:
            leads_away = b"//" in link[2] and (urlsplit(saved.url).netloc.encode() not in link[2])
            return link[0] if leads_away else link[1] + STORY.format(crc32(link[2]) % size).encode()

        return CANONICAL.sub(b"", LINK.sub(relink, saved.body))

    site = Site()
    for number in range(size):
        site[STORY.format(number)] = relinked(articles[number % len(articles)])
    site["/"] = listing(*site.routes)
    return site
