"""Stored threads with the editors' decisions written in, for training."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django.db.models import Q

from crawling.models import Article, Comment, Source
from crawling.store import load_thread
from crawling.threads import Status, Thread
from picks.models import Decision, Reason, Verdict
from ranking.models import Correction

Fields = dict[str, Any]
Labels = Mapping[int, Mapping[str, Fields]]

# Training holds them all in memory, at about 10 kB each.
MOST_COMMENTS = 100_000


def judged_threads(
    without: Collection[int] = (), labels: Labels | None = None, *, with_unjudged: bool = False
) -> dict[Source, list[Thread]]:
    """The newest judged articles. Each judged comment has the text that was judged.

    `labels` gives more fields, by article id and comment id.
    """
    by_source, room = defaultdict(list), MOST_COMMENTS
    for pk in _newest_first(set(without), labels or {}, with_unjudged):
        article = Article.objects.select_related("source").get(pk=pk)
        thread = _judged(article, (labels or {}).get(pk, {}))
        by_source[article.source].append(thread)
        if (room := room - len(thread.comments)) <= 0:
            break
    return {source: threads[::-1] for source, threads in by_source.items()}


def _newest_first(without: set[int], labels: Labels, with_unjudged: bool) -> Iterator[int]:
    marked = Comment.objects.filter(Q(pick=True) | Q(status=Status.SPAM) | Q(label__isnull=False))
    judged = {
        *labels,
        *marked.values_list("article", flat=True),
        *Decision.objects.standing().values_list("article", flat=True),
        *Correction.objects.values_list("comment__article", flat=True),
    }
    newest = Article.objects.order_by("-dated", "-pk").values_list("pk", flat=True)
    allowed = [pk for pk in newest if pk not in without]
    yield from (pk for pk in allowed if pk in judged)
    yield from (pk for pk in allowed if with_unjudged and pk not in judged)


def _judged(article: Article, labels: Mapping[str, Fields]) -> Thread:
    thread, _ = load_thread(article)
    verdicts = _picks_at_the_source(article, thread)

    def add(key: str, fields: Fields) -> None:
        """A verdict on other words replaces those before it."""
        earlier = verdicts[key]
        is_same_text = earlier.get("text", fields["text"]) == fields["text"]
        verdicts[key] = (earlier if is_same_text else {"label": None, "unseen": True}) | fields

    for key, text in article.comments.exclude(labelled_text="").values_list("key", "labelled_text"):
        add(key, {"text": text})
    for key in labels.keys() & verdicts.keys():
        add(key, labels[key])
    corrections = Correction.objects.filter(comment__article=article).order_by("pk")
    for key, text, warning in corrections.values_list("comment__key", "text", "warning"):
        # A cleared warning rules out both kinds. A set one says nothing of the other kind.
        other = None if warning else False
        add(
            key,
            {"text": text, "uncivil": other, "spam": other} | ({warning: True} if warning else {}),
        )
    decided = article.decisions.standing().exclude(verdict=Verdict.LATER)
    for key, text, verdict, reason in decided.values_list(
        "comment__key", "text", "verdict", "reason"
    ):
        flags = {reason: True} if reason in (Reason.UNCIVIL, Reason.SPAM) else {}
        add(key, {"text": text, "approved": verdict == Verdict.APPROVED, **flags})
    judged = (comment.model_copy(update=verdicts[comment.id]) for comment in thread.comments)
    # An erased comment keeps its verdict, and has no words to learn from.
    return thread.with_comments(comment for comment in judged if comment.text)


def _picks_at_the_source(article: Article, thread: Thread) -> dict[str, Fields]:
    """Only a comment that was there when the source's editors picked another was passed over."""
    approvals = article.decisions.filter(verdict=Verdict.APPROVED)
    # Write-back makes our own picks come back as the source's.
    ours = set(approvals.values_list("comment__key", flat=True))
    theirs = [comment for comment in thread.comments if comment.pick and comment.id not in ours]
    last = max((pick.posted for pick in theirs if pick.posted), default=None)
    verdicts: dict[str, Fields] = {}
    for comment in thread.comments:
        came_later = bool(last and comment.posted and comment.posted > last)
        was_seen = theirs and comment.is_visible and not came_later and comment.id not in ours
        verdicts[comment.id] = {} if was_seen else {"pick": None, "unseen": True}
    return verdicts
