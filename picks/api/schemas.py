from datetime import datetime

from pydantic import BaseModel, Field

from crawling.threads import Key, WebAddress
from picks.publishing.publication import PickState


class Error(BaseModel):
    detail: str = Field(description="The cause, in words.")


class Stored(BaseModel):
    is_new: bool = Field(description="Whether the article was unknown until now.")
    new_comments: int
    changed_comments: int


class Removals(BaseModel):
    url: WebAddress = Field(description="The article's address.")
    comments: list[Key] = Field(description="The ids of the comments.", max_length=10_000)


class Suggestion(BaseModel):
    comment: str = Field(description="Its id, as you sent it.")
    parent: str | None
    name: str
    text: str
    text_hash: str = Field(description="Send this back to approve these very words.")
    posted: datetime | None
    is_late_find: bool
    paragraph: int | None = Field(description="The one it speaks to, from 1; 0 is the headline.")
    reasons: list[str]


class Suggestions(BaseModel):
    is_current: bool = Field(description="False while the latest changes wait to be ranked.")
    suggestions: list[Suggestion] = Field(description="Best first.")


class Approval(BaseModel):
    url: WebAddress = Field(description="The article's address.")
    comment: Key = Field(description="The comment's id.")
    text_hash: str = Field(description="From the suggestion, or from GET /comments.")


class Words(BaseModel):
    comment: str
    text: str
    text_hash: str


class Pick(BaseModel):
    comment: str
    text: str = Field(description="The words that were approved.")
    state: PickState
