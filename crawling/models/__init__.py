from crawling.models.content import Alias, Article, Comment
from crawling.models.crawl import Crawl, Host, Link, Watch
from crawling.models.erasure import Erasure
from crawling.models.mirror import Mirror
from crawling.models.source import Source
from crawling.models.upload import Upload, UploadPart

__all__ = [
    "Alias",
    "Article",
    "Comment",
    "Crawl",
    "Erasure",
    "Host",
    "Link",
    "Mirror",
    "Source",
    "Upload",
    "UploadPart",
    "Watch",
]
