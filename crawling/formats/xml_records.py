"""Streams the records of an XML export, without expanding entities."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from core.errors import UserError
from crawling.formats.reading import BadLine, Input

# Exporters copy these from what readers typed, though XML forbids them.
FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def records_in(file: Input, depth: int) -> Iterator[Element | BadLine]:
    """Each element this far below the root. Tags lose their namespace, which exports vary."""
    ancestors: list[Element] = []
    try:
        for event, element in iterparse(_Text(file), events=("start", "end")):
            if event == "start":
                ancestors.append(element)
                continue
            ancestors.pop()
            namespace, _, name = element.tag.rpartition("}")
            element.tag = "excerpt" if namespace.endswith("/excerpt/") else name
            if len(ancestors) == depth:
                yield element
                ancestors[-1].clear()
    except DefusedXmlException:
        raise UserError(
            f"{file.path} declares XML entities, which IICON does not expand."
        ) from None
    except ParseError as error:
        cause = f"the XML is damaged or cut off ({ErrorString(error.code)}), and the rest is unread"
        yield BadLine(file.path, f"line {error.position[0]}", cause)


def text_of(element: Element, path: str) -> str:
    return (element.findtext(path) or "").strip()


class _Text:
    """Decoded already, since a file saved again often keeps a declaration that is now wrong."""

    def __init__(self, file: Input) -> None:
        self._lines = dropwhile(str.isspace, file.every_line())
        self._has_begun = False

    def read(self, size: int = 65_536) -> str:
        pieces, length = [], 0
        while length < size and (line := next(self._lines, "")):
            pieces.append(line if self._has_begun else line.lstrip())
            self._has_begun = True
            length += len(line)
        return FORBIDDEN.sub("", "".join(pieces)) or " " * bool(pieces)
