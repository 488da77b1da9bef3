"""Matches a table's headers to the fields of a comment."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from core.errors import UserError
from crawling.formats.reading import Choices


@dataclass(frozen=True)
class Field:
    label: str
    # Groups of names, the surest first. Two headers from one group leave it unclear.
    names: tuple[str, ...]


FIELDS = {
    "article": Field(
        "Article (address or id)",
        (
            "articleurl storyurl pageurl posturl weburl",
            "url link",
            "articleid storyid",
            "article",
            "story postid threadid thread",
        ),
    ),
    "text": Field(
        "Comment text",
        ("commentbody commenttext commentcontent", "comment text body content message"),
    ),
    "id": Field("Comment id", ("commentid", "id")),
    "parent": Field("Id it replies to", ("parentid commentparent", "parent", "inreplyto replyto")),
    "author": Field("Author id", ("userid authorid", "author commentauthor", "username", "user")),
    "name": Field(
        "Author’s name",
        (
            "userdisplayname displayname authorname",
            "name",
            "author commentauthor commenter",
            "username",
            "user",
        ),
    ),
    "posted": Field(
        "Date posted",
        (
            "commentdategmt dategmt",
            "createdate commentdate posted postedat createdat created",
            "date datetime timestamp",
            "time",
        ),
    ),
    "clock": Field("Time of day, if apart", ("time",)),
    "up": Field("Likes", ("likes recommendations recommends upvotes up", "votes")),
    "down": Field("Dislikes", ("dislikes downvotes down",)),
    "pick": Field("Picked at the source", ("editorsselection pick featured highlighted",)),
    "status": Field("Status", ("status commentstatus", "approved commentapproved isapproved")),
    "kind": Field("Kind of entry", ("commenttype", "type")),
    "label": Field("Label, -1 to 9", ("label",)),
    "annotator": Field("Annotator, with a label a row", ("annotator",)),
    "title": Field("Article’s title", ("articletitle headline", "title")),
    "story": Field("Article’s text", ("articletext articlebody",)),
    "published": Field("Article’s date", ("pubdate articledate",)),
}
# The other columns of an exported test set. They count only beside an annotator.
OF_TEST_SETS = ("skipped", "note", "guide", "finallabel", "adjudicated", "role")
REQUIRED = ("article", "text")
KNOWN_NAMES = {name for field in FIELDS.values() for group in field.names for name in group.split()}

Columns = dict[str, int]


class Unclear(UserError):
    """The message is for the shell. `question` lets the browser ask instead."""

    def __init__(self, message: str, question: dict[str, Any]) -> None:
        super().__init__(message)
        self.question = question


def plain_name(header: str) -> str:
    return re.sub(r"[\W_]+", "", header.lower())


def known_names_in(cells: Sequence[str], choices: Choices) -> int:
    known = KNOWN_NAMES | set(map(plain_name, choices.columns.values())) - {""}
    return len(known.intersection(map(plain_name, cells)))


def match_columns(header: Sequence[str], chosen: Mapping[str, str]) -> tuple[Columns, list[str]]:
    """The column of each field, and what is unclear. Choosing "" leaves a field out."""
    names = [plain_name(cell) for cell in header]
    columns, doubts = {}, []
    if "annotator" in names:
        columns = {name: names.index(name) for name in OF_TEST_SETS if name in names}
        # In a table of labels, `comment` is the comment's id.
        chosen = {"id": "comment", **chosen} if {"comment", "text"} <= set(names) else chosen
    taken = set(map(plain_name, chosen.values()))
    for key, field in FIELDS.items():
        if key in chosen:
            found = _positions(header, names, chosen[key]) if chosen[key] else []
            doubts += [f"no column is called {chosen[key]!r}"] if chosen[key] and not found else []
        else:
            groups = (set(group.split()) - taken for group in field.names)
            matches = ([at for at, name in enumerate(names) if name in group] for group in groups)
            found = next(filter(None, matches), [])
        if len(found) > 1:
            doubts.append(f"{' and '.join(repr(header[at]) for at in found)} could each be `{key}`")
        elif found:
            columns[key] = found[0]
        elif key in REQUIRED and not chosen.get(key):
            doubts.append(f"no column is clearly `{key}`")
    if columns.get("clock") == columns.get("posted"):
        columns.pop("clock", None)
    return columns, doubts


def _positions(header: Sequence[str], names: Sequence[str], wanted: str) -> list[int]:
    """`#3` names a column by its position, for headers that are blank or repeated."""
    if re.fullmatch(r"#\d{1,4}", wanted) and 0 < int(wanted[1:]) <= len(header):
        return [int(wanted[1:]) - 1]
    return [at for at, name in enumerate(names) if name == plain_name(wanted)]
