"""The article that a row belongs to."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from crawling.formats.reading import Choices
from crawling.formats.tables.columns import Columns, match_columns, plain_name

WITHOUT_SCHEME = re.compile(r"(//)?([\w-]+\.)+[a-z]{2,}/\S*", re.IGNORECASE)
ID_NAMES = ("articleid", "storyid")


def address_for(cell: str, choices: Choices) -> str:
    """An article named only by an id or a title gets an address that can never be a real one."""
    if re.match("https?://", cell, re.IGNORECASE):
        return cell
    if WITHOUT_SCHEME.fullmatch(cell):
        return f"https://{cell.removeprefix('//')}"
    scope = plain_name(choices.source_name).encode("ascii", "ignore").decode()[:60] or "unknown"
    return f"https://{scope}.invalid/{quote(cell, safe='', errors='replace')}"


def article_columns(header: Sequence[str]) -> Columns | None:
    """For a table of articles that gives the address of each id, as the New York Times's do."""
    columns, doubts = match_columns(header, {})
    key = next((at for at, cell in enumerate(header) if plain_name(cell) in ID_NAMES), None)
    has_comments = "text" in columns or "id" in columns or len(doubts) > 1
    if (
        key is None
        or has_comments
        or "title" not in columns
        or columns.get("article") in (key, None)
    ):
        return None
    return columns | {"key": key}
