"""Turns a piece of HTML into plain text, with a blank line between paragraphs."""

import re
from html.parser import HTMLParser

BLOCKS = frozenset(
    """address article aside blockquote dd div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6
    header hr ol p pre section table ul""".split()
)
UNSEEN = frozenset("button iframe noscript script style svg template".split())
SPACES = re.compile(r"[ \t\r\n\f\xa0]+")


def plain_text(html: str, *, typed: bool = False) -> str:
    """Quoted lines start with `>`. With `typed`, the source's own line breaks count too."""
    parser = _TextParser(typed)
    parser.feed(html)
    parser.close()
    parser.end_line()
    return re.sub(r"\n{3,}", "\n\n", "\n".join(parser.lines)).strip()


class _TextParser(HTMLParser):
    def __init__(self, typed: bool) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._typed = typed
        self._pieces: list[str] = []
        self._open = {"blockquote": 0, "pre": 0, **dict.fromkeys(UNSEEN, 0)}
        self._link: tuple[str, int] | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._separate(tag)
        attributes = dict(attrs)
        if tag in self._open:
            self._open[tag] += 1
        elif tag == "br":
            self.end_line(even_if_empty=True)
        elif tag == "a":
            self._link = (attributes.get("href") or "", len(self._pieces))
        elif tag == "img" and re.search("emoji|smiley", attributes.get("class") or ""):
            self.handle_data(attributes.get("alt") or "")

    def handle_endtag(self, tag: str) -> None:
        self._separate(tag)
        if self._open.get(tag):
            self._open[tag] -= 1
        elif tag == "a" and self._link:
            self._restore_address(*self._link)

    def handle_data(self, data: str) -> None:
        if any(self._open[tag] for tag in UNSEEN):
            return
        first, *others = data.split("\n") if self._typed or self._open["pre"] else [data]
        self._pieces.append(first)
        for line in others:
            self.end_line(even_if_empty=True)
            self._pieces.append(line)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Older Pythons raise on `<![` followed by what they do not know."""
        return self.parse_bogus_comment(i)

    def end_line(self, even_if_empty: bool = False) -> None:
        line = SPACES.sub(" ", "".join(self._pieces)).strip()
        if line or even_if_empty:
            self.lines.append(f"> {line}" if line and self._open["blockquote"] else line)
        self._pieces, self._link = [], None

    def _separate(self, tag: str) -> None:
        if tag in BLOCKS:
            self.end_line()
            self.lines.append("")
        elif tag in ("li", "tr"):
            self.end_line()
        elif tag in ("td", "th"):
            self._pieces.append(" ")

    def _restore_address(self, address: str, start: int) -> None:
        """Platforms shorten an address that a reader typed to `example.org/a...`."""
        shown = "".join(self._pieces[start:]).strip()
        kept = shown.removesuffix("...").removesuffix("\u2026")
        if kept and kept != shown and "." in kept and kept in address:
            self._pieces[start:] = [address]
        self._link = None
