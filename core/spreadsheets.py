"""CSV that a spreadsheet opens as data, whatever the cells say."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from io import StringIO
from itertools import chain

# With the full-width forms, which East Asian spreadsheets also take to start a formula.
FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
GUARD = "'"


def safe_cell(value: object) -> object:
    """Numbers stay numbers, so -1 is not guarded."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    return GUARD + value if isinstance(value, str) and _needs_guard(value) else value


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith(GUARD) and _needs_guard(cell[1:]) else cell


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    # Excel needs the mark to read UTF-8.
    yield "\ufeff"
    for row in chain([header], rows):
        line = StringIO()
        # Text is always quoted, or a spreadsheet that splits at semicolons would cut it.
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(safe_cell, row))
        yield line.getvalue()


def _needs_guard(text: str) -> bool:
    """Also a text that looks guarded already, so that unguarding gives back exactly what it was."""
    bare = text.lstrip(GUARD)
    return bare.lstrip().startswith(FORMULA_STARTS) or bare.startswith(("\t", "\r"))
