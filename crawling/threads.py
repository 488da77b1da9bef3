"""The one shape that every reader yields and every ranker takes."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)

from crawling.addresses import MAX_URL_LENGTH, normalise

MAX_KEY_LENGTH = 255
MAX_COMMENT_LENGTH = 100_000
MAX_ARTICLE_LENGTH = 2_000_000
MAX_VOTES = 2**31 - 1
TOP_LEVEL = (None, "", 0, "0", "root")
INFORMATIVE_FROM = 3

# PostgreSQL refuses NUL, and half an emoji cannot be written as UTF-8.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def _text(value: Any) -> Any:
    if not isinstance(value, str):
        return "" if value is None else value
    if not value.isascii() or "\x00" in value:
        value = UNSTORABLE.sub("\ufffd", value)
    return value.replace("\r\n", "\n")


def _key(value: Any) -> Any:
    # Spreadsheets and data frames turn the id 7 into 7.0.
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    value = str(value) if type(value) is int else _text(value)
    return value.strip() if isinstance(value, str) else value


def _time(value: Any) -> datetime | None:
    if value is None or value == "":
        return None
    try:
        moment = value if isinstance(value, datetime) else datetime.fromisoformat(value.strip())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (AttributeError, OverflowError, ValueError):
        raise ValueError("must be a time such as 2026-03-01T09:30:00Z") from None


def _web_address(url: str) -> str:
    normalise(url)
    return url


Text = Annotated[str, BeforeValidator(_text)]
Key = Annotated[str, Field(max_length=MAX_KEY_LENGTH), BeforeValidator(_key)]
WebAddress = Annotated[
    str, Field(max_length=MAX_URL_LENGTH), BeforeValidator(_key), AfterValidator(_web_address)
]
Time = Annotated[datetime | None, BeforeValidator(_time)]
Votes = Annotated[int, Field(ge=0, le=MAX_VOTES)]
Label = Annotated[int, Field(ge=-1, le=9)]


class Status(StrEnum):
    VISIBLE = "visible"
    HELD = "held"
    SPAM = "spam"
    REMOVED = "removed"


class AnnotatorLabel(BaseModel):
    model_config = ConfigDict(frozen=True)

    annotator: Key = ""
    label: Label | None = None
    skipped: bool = False
    note: Text = ""
    guide: Votes | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_bare_number(cls, value: Any) -> Any:
        return {"label": value} if isinstance(value, int) else value


class Comment(BaseModel):
    """None or "" in an optional field means that the source did not say."""

    model_config = ConfigDict(frozen=True, extra="allow")

    id: Annotated[str, Field(min_length=1, max_length=MAX_KEY_LENGTH), BeforeValidator(_key)]
    parent: Key | None = None
    author: Key = ""
    name: Key = ""
    text: Annotated[str, Field(max_length=MAX_COMMENT_LENGTH), BeforeValidator(_text)]
    status: Status = Status.VISIBLE
    posted: Time = None
    edited: Time = None
    up: Votes | None = None
    down: Votes | None = None
    up_by: tuple[Key, ...] | None = None
    down_by: tuple[Key, ...] | None = None
    pick: bool | None = None
    label: Label | None = None
    labels: tuple[AnnotatorLabel, ...] | None = None

    @field_validator("parent", mode="before")
    @classmethod
    def _top_level_is_none(cls, parent: Any) -> Any:
        return None if _key(parent) in TOP_LEVEL else parent

    @field_validator("status", mode="before")
    @classmethod
    def _status_in_any_case(cls, status: Any) -> Any:
        return str(status or Status.VISIBLE).strip().lower()

    @classmethod
    def fetched(cls, **fields: Any) -> Self:
        """From a platform, where one outsize comment must not cost the whole thread."""
        limits = {"text": MAX_COMMENT_LENGTH, "name": MAX_KEY_LENGTH, "author": MAX_KEY_LENGTH}
        cut = {f: fields[f][:n] for f, n in limits.items() if isinstance(fields.get(f), str)}
        return cls.model_validate(fields | cut)

    @property
    def is_visible(self) -> bool:
        return self.status == Status.VISIBLE

    def field(self, name: str) -> Any:
        """Any key of the comment in its file, known or not; None if it has no such key."""
        if name in Comment.model_fields:
            return getattr(self, name)
        return (self.model_extra or {}).get(name)


class Thread(BaseModel):
    """An article and its comments."""

    model_config = ConfigDict(frozen=True)

    url: WebAddress
    title: Annotated[str, Field(max_length=MAX_COMMENT_LENGTH), BeforeValidator(_text)] = ""
    text: Annotated[str, Field(max_length=MAX_ARTICLE_LENGTH), BeforeValidator(_text)] = ""
    authors: tuple[Text, ...] = ()
    published: Time = None
    keywords: tuple[Text, ...] = ()
    comments: tuple[Comment, ...] = ()

    @field_validator("authors", "keywords", "comments", mode="before")
    @classmethod
    def _null_is_empty(cls, items: Any) -> Any:
        return () if items is None else items

    @model_validator(mode="after")
    def _ids_are_unique(self) -> Self:
        for comment_id, uses in Counter(comment.id for comment in self.comments).most_common(1):
            if uses > 1:
                raise ValueError(f"{uses} comments have the id {comment_id!r}")
        return self

    def with_comments(self, comments: Iterable[Comment]) -> Self:
        return self.model_copy(update={"comments": tuple(comments)})
