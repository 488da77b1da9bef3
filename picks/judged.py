"""Stored threads with the editors' decisions written in, for training."""

from collections import defaultdict
from typing import Any

from crawling.models import Article, Source
from crawling.store import load_thread
from crawling.threads import Thread
from picks.models import Decision, Reason, Verdict


def judged_threads() -> dict[Source, list[Thread]]:
    """Each judged comment has the text that was judged. One that nobody saw has no verdict."""
    by_source = defaultdict(list)
    for article in Article.objects.select_related("source").order_by("pk").iterator():
        labelled = article.comments.exclude(labelled_text="").values_list("key", "labelled_text")
        verdicts: dict[str, dict[str, Any]] = {key: {"text": text} for key, text in labelled}
        for decision in (
            Decision.objects.standing().filter(article=article).select_related("comment")
        ):
            verdicts[decision.comment.key] = _as_fields(decision)
        thread, _ = load_thread(article)
        comments = (c.model_copy(update=verdicts.get(c.id)) for c in thread.comments)
        by_source[article.source].append(thread.with_comments(comments))
    return by_source


def _as_fields(decision: Decision) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "text": decision.text,
        "approved": decision.verdict == Verdict.APPROVED,
    }
    if decision.reason in (Reason.UNCIVIL, Reason.SPAM):
        fields[decision.reason] = True
    return fields
