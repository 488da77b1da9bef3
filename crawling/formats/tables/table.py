"""Reads a table's rows into threads."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from core.spreadsheets import unguarded
from crawling.formats.reading import BadLine, Input, Item, thread_or_bad_line
from crawling.formats.spool import Spool
from crawling.formats.tables.articles import address_for, article_columns
from crawling.formats.tables.columns import Columns, Unclear, known_names_in, match_columns
from crawling.formats.tables.rows import Cells, comment_in, whole
from crawling.formats.tables.sheets import HEADER_WITHIN, Row, Sheet, sheets_of
from crawling.spellings import DateOrder, is_ambiguous, order_shown_by, time_in
from crawling.threads import Comment

SAMPLE_ROWS = 3


def recognises(file: Input) -> bool:
    """The last resort, which also explains what else a file might be."""
    return True


def lists_articles(file: Input) -> bool:
    return all(article_columns(split_at_header(file, sheet)[0]) for sheet in sheets_of(file))


def read(file: Input) -> Iterator[Item]:
    orders: set[DateOrder] = set()
    ambiguous: tuple[str, str] | None = None
    with Spool() as spool:
        for row in _comment_rows(file):
            if isinstance(row, BadLine):
                yield row
                continue
            place, cells = row
            spool.add(whole(cells["article"]), row)
            for day in (cells.get("posted", ""), cells.get("published", "")):
                orders.add(order_shown_by(day))
                ambiguous = ambiguous or ((place, day) if is_ambiguous(day) else None)
        orders.discard(DateOrder.UNKNOWN)
        order = file.choices.date_order or (orders.pop() if len(orders) == 1 else DateOrder.UNKNOWN)
        if ambiguous and not order:
            raise Unclear(
                f"{file.path}, {ambiguous[0]}: {ambiguous[1]!r} could have its day or its month "
                "first. Say which with --dates day-first or --dates month-first.",
                {"file": file.path.name, "date": ambiguous[1]},
            )
        for article, rows in spool.groups():
            yield from _thread(file, article, rows, order)


def _comment_rows(file: Input) -> Iterator[tuple[str, Cells] | BadLine]:
    """From each sheet that holds comments. A workbook may also have sheets of notes."""
    unclear, is_understood = None, False
    for sheet in sheets_of(file):
        header, rows = split_at_header(file, sheet)
        if columns := article_columns(header):
            for row in _cells(file, header, columns, rows):
                if not isinstance(row, BadLine):
                    file.choices.articles[whole(row[1]["key"])] = dict(row[1])
            is_understood = True
        elif header:
            columns, doubts = match_columns(header, file.choices.columns)
            if not doubts:
                yield from _cells(file, header, columns, rows)
                is_understood = True
            elif "text" in columns or "article" in columns:
                raise _unclear(file, header, columns, doubts, rows)
            else:
                unclear = unclear or _unclear(file, header, columns, doubts, rows)
    if unclear and not is_understood:
        raise unclear


def split_at_header(file: Input, sheet: Sheet) -> tuple[list[str], Sheet]:
    """A title or a note may stand above the header."""
    top = list(islice(sheet, HEADER_WITHIN))
    rows = [(at, row[1]) for at, row in enumerate(top) if not isinstance(row, BadLine)]
    if not rows:
        return [], iter(top)
    widest = max(sum(map(bool, cells)) for _, cells in rows)
    named = [row for row in rows if known_names_in(row[1], file.choices) > 1]
    full = [row for row in rows if sum(map(bool, row[1])) >= max(min(2, widest), widest / 2)]
    at, header = (named or full)[0]
    return header, chain(top[at + 1 :], sheet)


def _cells(
    file: Input, header: list[str], columns: Columns, rows: Sheet
) -> Iterator[tuple[str, Cells] | BadLine]:
    for row in rows:
        if isinstance(row, BadLine):
            yield row
        elif any(row[1][len(header) :]):
            cause = (
                "it has more cells than the header; a text with separators needs quotation marks"
            )
            yield BadLine(file.path, row[0], cause)
        elif row[1] != header:
            place, values = row
            cells = {key: values[at] if at < len(values) else "" for key, at in columns.items()}
            if "annotator" in cells:
                cells = {key: unguarded(cell) for key, cell in cells.items()}
            yield (
                (place, cells)
                if cells["article"]
                else BadLine(file.path, place, "it names no article")
            )


def _thread(file: Input, article: str, rows: list[Any], order: DateOrder) -> Iterator[Item]:
    comments: dict[str, Comment] = {}
    uses: Counter[str] = Counter()
    facts = dict(file.choices.articles.get(article, {}))
    for place, cells in rows:
        facts |= {key: cells[key] for key in ("title", "story", "published") if cells.get(key)}
        try:
            comment = comment_in(cells, order, uses)
            earlier = comments.setdefault(comment.id, comment)
            if earlier.text != comment.text:
                raise ValueError(f"another comment on this article has the id {comment.id!r}")
            if earlier is not comment and comment.labels:
                labels = dict.fromkeys([*(earlier.labels or ()), *comment.labels])
                comments[comment.id] = earlier.model_copy(update={"labels": tuple(labels)})
        except ValueError as error:
            yield BadLine(file.path, place, str(error))
    url = address_for(facts.get("article", article), file.choices)
    if "article" in facts:
        file.choices.placeholders[url] = address_for(article, file.choices)
    title = facts.get("title", article if " " in article else "")
    # The New York Times writes this for a missing headline.
    record = {"url": url, "title": "" if title == "Unknown" else title, "text": facts.get("story")}
    with suppress(ValueError):
        record["published"] = time_in(facts.get("published", ""), order)
    if comments:
        yield thread_or_bad_line(file.path, rows[0][0], record | {"comments": [*comments.values()]})


def _unclear(
    file: Input, header: list[str], columns: Columns, doubts: list[str], rows: Sheet
) -> Unclear:
    sample: list[Row] = [row for row in islice(rows, SAMPLE_ROWS) if not isinstance(row, BadLine)]
    names = ", ".join(repr(cell[:40]) for cell in header[:40])
    return Unclear(
        f"{file.path}: {'; '.join(doubts)}. Its columns are {names}. Name the right ones to "
        "`import`, as in --column text=Remark --column article=Page.",
        {
            "file": file.path.name,
            "header": [cell[:80] for cell in header[:200]],
            "rows": [[cell[:120] for cell in cells[:200]] for _, cells in sample],
            "columns": columns,
        },
    )
