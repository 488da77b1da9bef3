"""Settings for sites that are known in advance."""

from crawling.addresses import site_of
from crawling.models import Source

PRESETS = {
    "guardian": {
        "name": "The Guardian",
        "address": "https://www.theguardian.com/",
        "lists": "https://www.theguardian.com/sitemaps/news.xml",
        "url_pattern": r"/\d{4}/[a-z]{3}/\d\d/(?!all$)[^/?]+$",
        "language": "en",
        "platform": "guardian",
    },
}


def new_source(address: str) -> Source:
    site = site_of(address)
    known = (preset for preset in PRESETS.values() if site_of(preset["address"]) == site)
    return Source(**{"name": site, **next(known, {}), "address": address})
