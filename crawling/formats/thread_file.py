"""Thread files: JSON Lines, an article a line."""

import json
from collections.abc import Iterator

from core.errors import UserError
from crawling.formats import reading
from crawling.formats.reading import BadLine, Input, Item, thread_or_bad_line
from crawling.threads import Thread


def recognises(file: Input) -> bool:
    head = file.head()
    is_named_so = not {".jsonl", ".ndjson", ".json"}.isdisjoint(file.path.suffixes)
    return not head or head.startswith(("{", "[{", "[\n", "[\r")) or is_named_so


def read(file: Input) -> Iterator[Item]:
    for number, line in enumerate(file.lines(), start=1):
        place = f"line {number}"
        if line is None:
            cause = f"it is longer than {reading.MAX_LINE_LENGTH:,} characters"
            yield BadLine(file.path, place, cause)
        elif number == 1 and line.strip() in ("[", "{"):
            selector = ".[]" if "[" in line else "."
            raise UserError(
                f"{file.path} is JSON spread over many lines. A thread file has an article a line; "
                f"`jq -c '{selector}'` rewrites it so."
            )
        elif line.strip():
            yield _parse(file, place, line)


def thread_line(thread: Thread) -> str:
    record = thread.model_dump(mode="json", exclude_defaults=True)
    return json.dumps(record | {"comments": record.get("comments", [])}, ensure_ascii=False) + "\n"


def _parse(file: Input, place: str, line: str) -> Item:
    try:
        record = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        return BadLine(file.path, place, f"it is not JSON ({error.msg}, column {error.pos + 1})")
    except RecursionError:
        return BadLine(file.path, place, "its JSON is nested too deeply")
    except ValueError:
        return BadLine(file.path, place, "it holds a number with thousands of digits")
    if not isinstance(record, dict):
        cause = "it must be one JSON object, holding an article and its comments"
        return BadLine(file.path, place, cause)
    return thread_or_bad_line(file.path, place, record)
