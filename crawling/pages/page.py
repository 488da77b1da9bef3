"""An HTML page, parsed once for everything that looks at it."""

from collections.abc import Iterator, Mapping
from email.message import Message
from functools import cached_property

from bs4.dammit import UnicodeDammit
from lxml.html import Element, HtmlElement

from crawling.addresses import resolve
from crawling.pages.json_ld import Node, top_nodes


class Page:
    def __init__(self, url: str, body: bytes, headers: Mapping[str, str] | None = None) -> None:
        self.url = url
        self.headers = headers or {}
        content_type = Message()
        content_type["Content-Type"] = self.headers.get("Content-Type", "")
        encodings = ["utf-8", *filter(None, [content_type.get_content_charset()])]
        self.html = UnicodeDammit(body, user_encodings=encodings, is_html=True).unicode_markup or ""

    def __getstate__(self) -> dict[str, object]:
        """A parsed tree cannot be sent to another process."""
        return {"url": self.url, "headers": self.headers, "html": self.html}

    @cached_property
    def tree(self) -> HtmlElement:
        # Imported late, since it is slow to load and most processes never parse a page.
        from trafilatura import load_html

        tree = load_html(self.html)
        return Element("html") if tree is None else tree

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first content of each `<meta>` name, property or itemprop, in lower case."""
        found: dict[str, str] = {}
        for element in self.tree.iter("meta"):
            for attribute in ("property", "name", "itemprop"):
                if (name := element.get(attribute)) and (content := element.get("content")):
                    found.setdefault(name.lower(), content.strip())
        return found

    @cached_property
    def json_ld(self) -> list[Node]:
        scripts = self.tree.iter("script")
        return top_nodes(s.text or "" for s in scripts if "ld+json" in s.get("type", ""))

    @cached_property
    def canonical(self) -> str | None:
        return next((url for _, url in self.related("canonical")), None)

    @cached_property
    def _base(self) -> str:
        base = self.tree.find(".//base[@href]")
        return (base is not None and resolve(self.url, base.get("href", ""))) or self.url

    def resolve(self, reference: str) -> str | None:
        return resolve(self._base, reference)

    def related(self, relation: str) -> Iterator[tuple[HtmlElement, str]]:
        """Each `<link>` with this `rel`, and its address."""
        for link in self.tree.iter("link"):
            if relation in link.get("rel", "").lower().split() and (
                url := self.resolve(link.get("href", ""))
            ):
                yield link, url
