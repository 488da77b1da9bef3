from crawling.fetching.reader import Reader
from crawling.models import Source
from crawling.pages.page import Page
from crawling.platforms.base import Platform
from crawling.platforms.coral import Coral
from crawling.platforms.discourse import Discourse
from crawling.platforms.disqus import Disqus
from crawling.platforms.guardian import Guardian
from crawling.platforms.in_page import InPage
from crawling.platforms.wordpress import WordPress

# In the order of detection: a WordPress site may hand its comments to any of those before it.
PLATFORMS: dict[str, type[Platform]] = {
    platform.name: platform for platform in (Guardian, Coral, Disqus, Discourse, WordPress, InPage)
}


def platform_for(source: Source, reader: Reader) -> Platform | None:
    kind = PLATFORMS.get(source.platform)
    return kind(reader, source.platform_settings | source.secrets) if kind else None


def api_of(source: Source) -> str:
    """Where its comments are fetched from, or "" if from its pages."""
    options = PLATFORMS[source.platform].options if source.platform in PLATFORMS else ()
    default = next((option.default for option in options if option.name == "api"), "")
    return source.platform_settings.get("api") or default


def detect_platform(page: Page) -> tuple[str, dict[str, str]] | None:
    for name, platform in PLATFORMS.items():
        if (settings := platform.detect(page)) is not None:
            return name, settings
    return None
