from crawling.models.content import Alias, Article, Comment
from crawling.models.crawl import Crawl, Host, Link, Watch
from crawling.models.source import Source
from crawling.models.upload import Upload, UploadPart

__all__ = [
    "Alias",
    "Article",
    "Comment",
    "Crawl",
    "Host",
    "Link",
    "Source",
    "Upload",
    "UploadPart",
    "Watch",
]
