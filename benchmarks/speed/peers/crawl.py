"""Scrapy, with trafilatura reading each page. Its defaults, but for robots.txt and the log."""

import sys
from collections.abc import Iterator
from typing import Any

import trafilatura
from scrapy import Spider
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor

ADDRESS, OUTPUT = sys.argv[1:]


class News(Spider):
    name = "news"
    start_urls = [ADDRESS]
    links = LinkExtractor(allow=f"^{ADDRESS}")

    def parse(self, response: Any) -> Iterator[Any]:
        article = trafilatura.bare_extraction(
            response.text, include_comments=False, favor_precision=True, with_metadata=True
        )
        if article:
            yield {"url": response.url, "title": article.title, "text": article.text}
        yield from response.follow_all(self.links.extract_links(response))


crawler = CrawlerProcess(
    {
        "FEEDS": {OUTPUT: {"format": "jsonlines", "overwrite": True}},
        "LOG_LEVEL": "ERROR",
        "ROBOTSTXT_OBEY": True,
        "TELNETCONSOLE_ENABLED": False,
    }
)
crawler.crawl(News)
crawler.start()
