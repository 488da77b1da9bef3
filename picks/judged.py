"""Stored threads with the editors' decisions written in, for training."""

from collections import defaultdict
from typing import Any

from crawling.models import Article, Source
from crawling.store import load_thread
from crawling.threads import Thread
from picks.models import Decision, Reason, Verdict
from ranking.models import Correction


def judged_threads() -> dict[Source, list[Thread]]:
    """Each judged comment has the text that was judged. One that nobody saw has no verdict."""
    by_source = defaultdict(list)
    for article in Article.objects.select_related("source").order_by("pk").iterator():
        labelled = article.comments.exclude(labelled_text="").values_list("key", "labelled_text")
        verdicts: dict[str, dict[str, Any]] = {key: {"text": text} for key, text in labelled}
        corrections = Correction.objects.filter(comment__article=article).order_by("pk")
        for key, text, warning in corrections.values_list("comment__key", "text", "warning"):
            # A cleared warning rules out both kinds. A set one says nothing of the other kind.
            said = {warning: True} if warning else {"uncivil": False, "spam": False}
            verdicts[key] = {"text": text, **said}
        decided = article.decisions.standing().exclude(verdict=Verdict.LATER)
        for decision in decided.select_related("comment"):
            earlier = verdicts.get(decision.comment.key, {})
            same_text = earlier if earlier.get("text") == decision.text else {}
            verdicts[decision.comment.key] = same_text | _as_fields(decision)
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
