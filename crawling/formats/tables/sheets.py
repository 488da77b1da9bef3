"""A spreadsheet's cells as text, however it was saved."""

import csv
from collections.abc import Iterator
from datetime import date, time
from io import BytesIO
from itertools import chain, islice
from typing import Any
from zipfile import BadZipFile, ZipFile

from core.errors import UserError
from crawling.formats.reading import BadLine, Input
from crawling.formats.tables.columns import known_names_in
from crawling.threads import MAX_ARTICLE_LENGTH

ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
DELIMITERS = ",;\t|"
HEADER_WITHIN = 30
MAX_UNPACKED_BYTES = 1_000_000_000

Row = tuple[str, list[str]]
Sheet = Iterator[Row | BadLine]


def sheets_of(file: Input) -> Iterator[Sheet]:
    """A row comes with its place in the file. Blank rows are left out."""
    start = file.stream.peek(4)
    if start.startswith(ZIP):
        yield from _worksheets(file)
    elif start.startswith(OLD_OFFICE):
        raise UserError(f"{file.path} is an .xls file or has a password. Save it as .xlsx or CSV.")
    elif file.head().startswith(("<", "%PDF")) or "\x00" in file.head()[:12]:
        raise UserError(
            f"{file.path} is not a thread file, a WordPress or Disqus export, a reply of the "
            "Guardian's API, or a CSV or xlsx table. If it is UTF-16, it lacks a byte order mark."
        )
    else:
        yield _delimited(file)


def _delimited(file: Input) -> Sheet:
    lines = file.every_line()
    top = list(islice(lines, HEADER_WITHIN))
    csv.field_size_limit(MAX_ARTICLE_LENGTH)
    delimiter = max(DELIMITERS, key=lambda one: _fit(one, top, file))
    rows = csv.reader(chain(top, lines), delimiter=delimiter, strict=True, skipinitialspace=True)
    while True:
        place = f"line {rows.line_num + 1}"
        try:
            cells = [cell.strip() for cell in next(rows)]
        except StopIteration:
            return
        except csv.Error as error:
            cause = f"a quotation mark is not closed, or a cell is too long ({error})"
            yield BadLine(file.path, place, f"{cause}; skipped to line {rows.line_num + 1}")
        else:
            if any(cells):
                yield place, cells


def _fit(delimiter: str, top: list[str], file: Input) -> tuple[int, int]:
    """Comments are full of commas, so the header decides, and failing that the fullest line."""
    split = [[cell.strip('" \n') for cell in line[:5000].split(delimiter)] for line in top]
    known = max((known_names_in(cells, file.choices) for cells in split), default=0)
    return known, sum(len(cells) > 1 for cells in split[:5]) + len(split[0] if split else ())


def _worksheets(file: Input) -> Iterator[Sheet]:
    import openpyxl

    stream = file.stream if file.stream.seekable() else BytesIO(file.stream.read())
    try:
        if sum(part.file_size for part in ZipFile(stream).infolist()) > MAX_UNPACKED_BYTES:
            raise UserError(f"{file.path} unpacks to more than 1 GB. Save it as CSV.")
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
    except (BadZipFile, KeyError, OSError, SyntaxError, ValueError):
        message = "is damaged, or is not an xlsx workbook. Unpack it, or save it as .xlsx or CSV."
        raise UserError(f"{file.path} {message}") from None
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield _rows(file, sheet, f"sheet {sheet.title}, " if len(book.worksheets) > 1 else "")


def _rows(file: Input, sheet: Any, prefix: str) -> Sheet:
    # Some programs state the size of the sheet wrongly.
    sheet.reset_dimensions()
    number = 0
    try:
        for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            if any(cells := [_as_text(value) for value in values]):
                yield f"{prefix}row {number}", cells
    except (BadZipFile, LookupError, SyntaxError, ValueError):
        yield BadLine(file.path, f"{prefix}row {number + 1}", "the sheet is damaged from here on")


def _as_text(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, int | float) and abs(value) >= 1e15:
        # A spreadsheet keeps 15 digits, so this shows as what it is: a rounded number.
        return f"{value:E}"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).replace("_x000D_", "").strip()
