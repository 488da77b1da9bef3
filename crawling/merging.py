"""What new input may change in a stored article or comment. Nothing here touches the database.

A crawl sees the site as it is now, so it has the last word. A file may be any age.
"""

from typing import Any

from core.hashing import digest
from crawling import models, privacy, threads
from crawling.threads import Status

Changes = dict[str, Any]
# A live blog changes at every reading.
MOST_REPLACED_TEXTS = 200


def article_changes(stored: models.Article, thread: threads.Thread, *, crawled: bool) -> Changes:
    wanted: Changes = {
        "authors": list(thread.authors),
        "published": thread.published,
        "keywords": list(thread.keywords),
    }
    replaced = list(stored.replaced_texts)
    for field in ("title", "text"):
        old, new = getattr(stored, field), getattr(thread, field)
        # What a paywall leaves of a story must not replace the whole of it.
        is_stub = field == "text" and crawled and len(new) < len(old) / 2
        is_kept = is_stub or (field == "text" and stored.text_pasted)
        if new and new != old and not is_kept and (crawled or digest(new) not in replaced):
            wanted[field] = new
            replaced = [*replaced, *([digest(old)] if old else [])][-MOST_REPLACED_TEXTS:]
    return _differences(stored, wanted | {"replaced_texts": replaced})


def comment_fields(source: models.Source, comment: threads.Comment) -> Changes:
    """The columns of a comment that is new."""
    labels = [label.model_dump(exclude_defaults=True) for label in comment.labels or ()]
    return {
        "key": comment.id,
        "parent_key": comment.parent or "",
        "author": privacy.pseudonym(source, comment.author),
        "name": privacy.display_name(source, comment.name),
        "text": comment.text,
        "status": comment.status.value,
        "posted": comment.posted,
        "edited": comment.edited,
        "up": comment.up,
        "down": comment.down,
        "up_by": privacy.pseudonyms(source, comment.up_by),
        "down_by": privacy.pseudonyms(source, comment.down_by),
        "pick": comment.pick,
        "label": comment.label,
        "labels": labels or None,
        "labelled_text": comment.text if labels or comment.label is not None else "",
    }


def comment_changes(
    source: models.Source, stored: models.Comment, comment: threads.Comment, platform: str
) -> Changes:
    """`platform` is blank for a file."""
    if stored.is_erased or (stored.status == Status.REMOVED and not platform):
        return {}
    wanted = comment_fields(source, comment) | {"platform": platform}
    labelling = {field: wanted.pop(field) for field in ("label", "labels", "labelled_text")}
    if not platform and _is_outdated(comment, stored):
        wanted = {"status": Status.REMOVED.value} if comment.status == Status.REMOVED else {}
    elif comment.text and stored.text and comment.text != stored.text:
        wanted["replaced_texts"] = [*(stored.replaced_texts or ()), digest(stored.text)]
    # Labels fill gaps, and only among labels of the same text.
    if stored.labelled_text in ("", comment.text):
        wanted |= {f: value for f, value in labelling.items() if getattr(stored, f) in (None, "")}
    is_emptied = platform and comment.is_visible and stored.text and not comment.text
    return _differences(stored, wanted) | ({"text": ""} if is_emptied else {})


def _is_outdated(comment: threads.Comment, stored: models.Comment) -> bool:
    if comment.edited and comment.edited != stored.edited:
        return stored.edited is not None and comment.edited < stored.edited
    if stored.platform:
        return True
    if comment.text in ("", stored.text):
        return False
    if stored.edited and not comment.edited:
        return True
    # The times cannot tell the two apart, but a text that was once replaced is the older.
    return digest(comment.text) in (stored.replaced_texts or ())


def _differences(stored: models.Article | models.Comment, wanted: Changes) -> Changes:
    """What a file leaves out or blank is not a change."""
    return {
        field: value
        for field, value in wanted.items()
        if value not in (None, "", []) and value != getattr(stored, field)
    }
