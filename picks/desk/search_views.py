"""Search across stories."""

import re
from typing import Any

from django.db.models import Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from crawling.models import Article, Comment
from crawling.search import matching, phrases_in
from crawling.threads import Status
from picks.desk.access import for_editors
from picks.desk.filters import Filters
from picks.models import Story

RESULTS = {"articles": 5, "comments": 20}
RESULTS_OF_ONE_KIND = 30
BEFORE, LENGTH = 70, 280


@require_safe
@for_editors
def search(request: HttpRequest) -> HttpResponse:
    """Neither kind is counted, which would mean reading every match."""
    query, filters = request.GET.get("q", "").strip(), Filters(request)
    visible = Comment.objects.filter(status=Status.VISIBLE)
    searched: dict[str, QuerySet[Any]] = {
        "articles": filters.apply(Article.objects.select_related("source")),
        "comments": filters.apply(visible, "article__story__"),
    }
    # So that a search of old stories need not pass over every newer match.
    last = filters.apply(Story.objects.all()).aggregate(Max("pk"), Max("last_comment"))
    tops = {"articles": last["pk__max"] or 0, "comments": last["last_comment__max"] or 0}
    only, start = request.GET.get("in"), request.GET.get("from", "")
    first = int(start) if start.isdecimal() and len(start) < 5 else 0
    sections: dict[str, Any] = {}
    for kind in [only] if only in searched else searched:
        length = RESULTS_OF_ONE_KIND if only in searched else RESULTS[kind]
        rows = matching(searched[kind], query, first + length + 1, tops[kind])[first:]
        sections[kind] = {
            "rows": [(row, excerpt(row.text, query)) for row in rows[:length]],
            "more_from": first + length if len(rows) > length else None,
        }
    comments = [row for row, _ in sections.get("comments", {}).get("rows", ())]
    articles = Article.objects.only("title", "url").in_bulk({c.article_id for c in comments})
    for comment in comments:
        comment.article = articles[comment.article_id]
    return render(request, "picks/search.html", {"query": query, "filters": filters, **sections})


def excerpt(text: str, query: str) -> list[str]:
    """Plain and matching pieces in turn, around the first match."""
    words = [word for phrase in phrases_in(query) for word in phrase.split()]
    # The index ignores endings, so the marks do too.
    stems = "|".join(
        re.escape(word[: max(4, len(word) - 3)]) + r"\w*" * (len(word) > 3) for word in words
    )
    pattern = re.compile(rf"\b({stems})\b", re.IGNORECASE)
    match = pattern.search(text)
    start = text.rfind(" ", 0, max(0, match.start() - BEFORE)) + 1 if match else 0
    shown = "…" * bool(start) + text[start : start + LENGTH] + "…" * (len(text) > start + LENGTH)
    return pattern.split(shown)
