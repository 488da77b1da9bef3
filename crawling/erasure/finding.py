"""Finds who is meant, so that an admin sees what an erasure will take before it is done."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from crawling.erasure.marks import mark_of
from crawling.models import Comment, Source
from crawling.privacy import pseudonym
from crawling.threads import UNSTORABLE

MOST_SHOWN = 20
# How platforms and exports spell an author, for those who have an account and those who do not.
SPELLINGS = ("{}", "user {}", "guest {}")


@dataclass(frozen=True)
class Commenter:
    mark: str
    comments: int
    latest: Comment


def called(typed: str, sources: Iterable[Source]) -> list[Commenter]:
    """By the name shown, the id at the platform, or the pseudonym in an export."""
    sources, typed = list(sources), UNSTORABLE.sub("\ufffd", typed)
    authors = {typed} | {pseudonym(s, form.format(typed)) for s in sources for form in SPELLINGS}
    matches = Q(author__in=authors) | Q(name__iexact=typed)
    return authors_of(Comment.objects.filter(matches, article__source__in=sources))


def authors_of(comments: QuerySet[Comment]) -> list[Commenter]:
    """With all their comments, under whatever name."""
    rows = comments.filter(is_erased=None).values_list("pk", "author", "article__key", "key")
    found: dict[str, set[int]] = defaultdict(set)
    for pk, *parts in rows.iterator():
        if (mark := mark_of(*parts)) in found or len(found) < MOST_SHOWN:
            found[mark].add(pk)
    for pk, author in Comment.objects.filter(author__in=[*found]).values_list("pk", "author"):
        found[author].add(pk)
    latest = Comment.objects.select_related("article__source").in_bulk(
        [max(ids) for ids in found.values()]
    )
    return [Commenter(mark, len(ids), latest[max(ids)]) for mark, ids in found.items()]
