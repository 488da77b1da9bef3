"""Turns one row's cells into a comment."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import ValidationError

from core.hashing import digest
from crawling.formats.reading import describe
from crawling.markup import plain_text
from crawling.spellings import NO, YES, DateOrder, count_in, time_in, truth_in, without_exponent
from crawling.threads import AnnotatorLabel, Comment, Status

Cells = Mapping[str, str]

BLANKS = frozenset(["-", "#n/a", "n/a", "na", "nan", "none", "null", "\\n"])
# Only sure signs: a reader may well type "<b>" and mean it.
HTML = re.compile(r"^<(p|div)[ >]|<br ?/?>|<a href=", re.IGNORECASE)
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
WHOLE_AS_DECIMAL = re.compile(r"(?<=\d)[.,]0{1,2}$")
STATUSES = {
    name: status
    for status, names in {
        Status.VISIBLE: [*YES, *"approve approved live publish published visible".split()],
        Status.HELD: [*NO, *"draft held hold pending premod private unapproved withheld".split()],
        Status.SPAM: ["spam"],
        Status.REMOVED: "blocked deleted rejected removed trash trashed".split(),
    }.items()
    for name in names
}


def comment_in(cells: Cells, order: DateOrder, uses: Counter[str]) -> Comment:
    """Raises ValueError with the cause. `uses` keeps derived ids apart within an article."""

    def parsed(field: str, parse: Callable[[str], Any]) -> Any:
        cell = cells.get(field, "")
        try:
            return parse(cell) if cell and cell.lower() not in BLANKS else None
        except ValueError as error:
            raise ValueError(f"`{field}` {error} (found {cell!r:.60})") from None

    has_labels = "annotator" in cells
    is_html = not has_labels and HTML.search(cells["text"])
    text = plain_text(cells["text"], typed=True) if is_html else cells["text"]
    status = parsed("status", _status) or Status.VISIBLE
    if not text and status != Status.REMOVED:
        raise ValueError("the comment's text is empty")
    author = parsed("author", key_in) or cells.get("name", "")
    said = digest(f"{author}\n{text}".encode(errors="replace").decode())[:16]
    uses[said] = 1 if has_labels else uses[said] + 1
    is_link = cells.get("kind", "").lower() in ("pingback", "trackback")
    try:
        return Comment(
            id=parsed("id", key_in) or f"{said}-{uses[said]}",
            parent=parsed("parent", key_in),
            author=author,
            name=cells.get("name", ""),
            text=text,
            status=Status.SPAM if is_link else status,
            posted=parsed("posted", lambda cell: time_in(_with_clock(cell, cells), order)),
            up=parsed("up", count_in),
            down=parsed("down", count_in),
            pick=parsed("pick", truth_in),
            **(_labelling(cells, parsed) if has_labels else {"label": parsed("label", label_in)}),
        )
    except ValidationError as error:
        raise ValueError(describe(error)) from None


def _labelling(cells: Cells, parsed: Callable[[str, Callable[[str], Any]], Any]) -> dict[str, Any]:
    given = AnnotatorLabel(
        annotator=cells["annotator"],
        label=parsed("label", label_in),
        skipped=bool(parsed("skipped", truth_in)),
        note=cells.get("note", ""),
        guide=parsed("guide", count_in),
    )
    marks = {"role": cells.get("role"), "adjudicated": parsed("adjudicated", truth_in)}
    return {
        "label": parsed("finallabel", label_in),
        "labels": (given,) if given != AnnotatorLabel() else None,
        **{name: mark for name, mark in marks.items() if mark},
    }


def whole(cell: str) -> str:
    """Data frames and spreadsheets turn the id 7 into 7.0."""
    return WHOLE_AS_DECIMAL.sub("", cell) if re.fullmatch(r"-?[\d.,]+", cell) else cell


def key_in(cell: str) -> str:
    if ROUNDED.fullmatch(cell := without_exponent(cell)):
        raise ValueError("was rounded by a spreadsheet; export it with that column as text")
    grouped = re.fullmatch(r"\d{1,3}([,. \xa0\u202f'])\d{3}(\1\d{3})*", whole(cell))
    return grouped[0].replace(grouped[1], "") if grouped else whole(cell)


def label_in(cell: str) -> int:
    if not re.fullmatch(r"-1|\d", label := whole(cell.replace("\u2212", "-"))):
        raise ValueError("is not a label from -1 to 9")
    return int(label)


def _status(cell: str) -> Status:
    if cell.lower() not in STATUSES:
        raise ValueError("is not one of visible, held, spam and removed")
    return STATUSES[cell.lower()]


def _with_clock(day: str, cells: Cells) -> str:
    day = day.removesuffix("T00:00:00") if cells.get("clock") else day
    return day if ":" in day else f"{day} {cells.get('clock', '')}".strip()
