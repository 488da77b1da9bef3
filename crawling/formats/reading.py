"""What every file format is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from typing import Any

from bs4.dammit import EncodingDetector, UnicodeDammit
from pydantic import ValidationError

from core.errors import UserError
from crawling.spellings import DateOrder
from crawling.threads import Thread

MAX_LINE_LENGTH = 100_000_000
HEAD_BYTES = 16_384


@dataclass(frozen=True)
class BadLine:
    path: Path
    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.path}, {self.place}: {self.cause}"


Item = Thread | BadLine


@dataclass
class Choices:
    """What the user says of the tables in one import, and what those tell one another."""

    columns: dict[str, str] = field(default_factory=dict)
    date_order: DateOrder = DateOrder.UNKNOWN
    # Article 7 of one source is not article 7 of another.
    source_name: str = ""
    articles: dict[str, dict[str, Any]] = field(default_factory=dict)
    placeholders: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Input:
    path: Path
    stream: BufferedReader[Any]
    choices: Choices = field(default_factory=Choices)

    def head(self) -> str:
        """Enough to tell the format by. Nothing is consumed."""
        start, marked = EncodingDetector.strip_byte_order_mark(self.stream.peek()[:HEAD_BYTES])
        return start.decode(marked or "latin-1", errors="ignore").lstrip()

    def lines(self) -> Iterator[str | None]:
        """None stands for a line that is too long."""
        # UTF-16 can be split into lines only once decoded. Latin-1 hands other bytes on unchanged.
        _, marked = EncodingDetector.strip_byte_order_mark(self.stream.peek(4))
        wide = marked not in (None, "utf-8")
        text = TextIOWrapper(self.stream, marked if wide else "latin-1", errors="replace")
        try:
            while line := text.readline(MAX_LINE_LENGTH + 1):
                if len(line) > MAX_LINE_LENGTH:
                    while line and not line.endswith("\n"):
                        line = text.readline(1_000_000)
                    yield None
                elif wide or line.isascii():
                    yield line.removeprefix("\ufeff")
                else:
                    decoded = UnicodeDammit(
                        line.encode("latin-1"), user_encodings=["utf-8", "windows-1252"]
                    )
                    yield decoded.unicode_markup or ""
        finally:
            if not self.stream.closed:
                text.detach()

    def every_line(self) -> Iterator[str]:
        """For formats in which a line cannot be passed over."""
        for line in self.lines():
            if line is None:
                raise UserError(f"{self.path} has a line of over {MAX_LINE_LENGTH:,} characters.")
            yield line

    def whole_text(self, most: int) -> str:
        lines, length = [], 0
        for line in self.every_line():
            lines.append(line)
            if (length := length + len(line)) > most:
                raise UserError(f"{self.path} has more than {most:,} characters.")
        return "".join(lines)


def thread_or_bad_line(path: Path, place: str, record: dict[str, Any]) -> Item:
    try:
        return Thread.model_validate(record)
    except ValidationError as error:
        return BadLine(path, place, describe(error))


def describe(failure: ValidationError) -> str:
    error: Any = failure.errors()[0]
    place = list(error["loc"])
    where = ""
    if len(place) > 1 and place[0] == "comments":
        where, place = f"comment {place[1] + 1}: ", place[2:]
    name = f'"{".".join(map(str, place))}" ' if place else ""
    if error["type"] == "missing":
        return f"{where}{name}is missing"
    if error["type"] == "model_type":
        return f"{where}{name}must be a JSON object"
    problem = error["msg"].replace("tuple", "list")
    for subject in ("Value error, ", "Input ", "String ", "Value "):
        problem = problem.removeprefix(subject)
    shown = f" (found {error['input']!r:.60})" if place else ""
    return f"{where}{name}{problem}{shown}"
