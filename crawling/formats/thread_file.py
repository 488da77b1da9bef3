"""Thread files: JSON Lines, an article a line."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from io import TextIOWrapper
from pathlib import Path
from typing import Any, BinaryIO

from bs4.dammit import EncodingDetector, UnicodeDammit
from pydantic import ValidationError

from core.errors import UserError
from crawling.threads import Thread

MAX_LINE_LENGTH = 100_000_000


@dataclass(frozen=True)
class BadLine:
    path: Path
    number: int
    cause: str

    def __str__(self) -> str:
        return f"{self.path}, line {self.number}: {self.cause}"


def read_threads(path: Path, stream: BinaryIO) -> Iterator[Thread | BadLine]:
    for number, line in enumerate(_lines(stream), start=1):
        if line is None:
            yield BadLine(path, number, f"it is longer than {MAX_LINE_LENGTH:,} characters")
        elif number == 1 and line.strip() in ("[", "{"):
            selector = ".[]" if "[" in line else "."
            raise UserError(
                f"{path} is JSON spread over many lines. A thread file has an article a line; "
                f"`jq -c '{selector}'` rewrites it so."
            )
        elif line.strip():
            try:
                yield _parse(line)
            except ValueError as error:
                yield BadLine(path, number, str(error))


def thread_line(thread: Thread) -> str:
    record = thread.model_dump(mode="json", exclude_defaults=True)
    return json.dumps(record | {"comments": record.get("comments", [])}, ensure_ascii=False) + "\n"


def _lines(stream: BinaryIO) -> Iterator[str | None]:
    """None stands for a line that is too long."""
    # UTF-16 can be split into lines only once decoded. Latin-1 hands other bytes on unchanged.
    _, marked = EncodingDetector.strip_byte_order_mark(stream.peek(4))  # type: ignore[attr-defined]
    wide = marked not in (None, "utf-8")
    text = TextIOWrapper(stream, marked if wide else "latin-1", errors="replace")
    while line := text.readline(MAX_LINE_LENGTH + 1):
        if len(line) > MAX_LINE_LENGTH:
            while line and not line.endswith("\n"):
                line = text.readline(1_000_000)
            yield None
        elif wide:
            yield line.removeprefix("\ufeff")
        else:
            raw = line.encode("latin-1")
            yield UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    text.detach()


def _parse(line: str) -> Thread:
    try:
        record = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON ({error.msg}, column {error.pos + 1})") from None
    except RecursionError:
        raise ValueError("its JSON is nested too deeply") from None
    if not isinstance(record, dict):
        raise ValueError("it must be one JSON object, holding an article and its comments")
    try:
        return Thread.model_validate(record)
    except ValidationError as error:
        raise ValueError(_describe(error.errors()[0])) from None


def _describe(error: Any) -> str:
    place = list(error["loc"])
    where = ""
    if len(place) > 1 and place[0] == "comments":
        where, place = f"comment {place[1] + 1}: ", place[2:]
    field = f'"{".".join(map(str, place))}" ' if place else ""
    if error["type"] == "missing":
        return f"{where}{field}is missing"
    if error["type"] == "model_type":
        return f"{where}{field}must be a JSON object"
    problem = error["msg"].replace("tuple", "list")
    for subject in ("Value error, ", "Input ", "String ", "Value "):
        problem = problem.removeprefix(subject)
    shown = f" (found {error['input']!r:.60})" if place else ""
    return f"{where}{field}{problem}{shown}"
