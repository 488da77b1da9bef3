"""How an erased commenter is known again, without their name being kept."""

import re
from collections.abc import Collection, Iterable, Set
from typing import Any

from core.hashing import digest
from crawling.models import Erasure, Source
from crawling.privacy import PSEUDONYM, pseudonym
from crawling.threads import Comment, Status, Thread

UNSIGNED = "comment-"
MARK = re.compile(rf"{PSEUDONYM.pattern}|{UNSIGNED}[0-9a-f]{{32}}")


def erased_marks() -> set[str]:
    return set(Erasure.objects.values_list("mark", flat=True))


def mark_of(author: str, article_key: str, comment_key: str) -> str:
    """`author` is a pseudonym. A comment without one stands for itself."""
    return author or UNSIGNED + digest(f"{article_key} {comment_key}")


def without_voters(voters: Iterable[str] | None, marks: Collection[str]) -> list[str] | None:
    return [voter for voter in voters or () if voter not in marks] or None


def censored(thread: Thread, source: Source, article_key: str, marks: Set[str]) -> Thread:
    """An erased person's comments arrive as removed and empty, and their votes unsigned."""

    def censor(comment: Comment) -> Comment:
        if mark_of(pseudonym(source, comment.author), article_key, comment.id) in marks:
            return Comment(id=comment.id, parent=comment.parent, text="", status=Status.REMOVED)
        voters: dict[str, Any] = {
            side: tuple(voter for voter in known if pseudonym(source, voter) not in marks)
            for side in ("up_by", "down_by")
            if (known := getattr(comment, side))
        }
        return comment.model_copy(update=voters) if voters else comment

    return thread.with_comments(map(censor, thread.comments)) if marks else thread
