"""An article beside its comments."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe
from django_htmx.http import trigger_client_event

from crawling.models import Article
from crawling.paragraphs import paragraphs_of
from picks.desk import lists
from picks.desk.access import PAGE_LENGTH, article_or_404, desk_of, editor_of, for_editors
from picks.desk.cards import Card, cards_for
from picks.desk.related_views import related_rows
from picks.models import Look, Reason, Verdict
from picks.stories import Waiting, waiting_on
from ranking.jobs import score_thread
from ranking.orderings import order_thread
from ranking.rankers.registry import RANKERS
from ranking.shortlist import SHORTLIST_LENGTH

DECIDED_TABS = {"picks": Verdict.APPROVED, "later": Verdict.LATER, "dismissed": Verdict.DISMISSED}
TABS = (*DECIDED_TABS, "comments", "flagged", "related")


@require_safe
@for_editors
def story(request: HttpRequest, article_id: int, tab: str = "suggestions") -> HttpResponse:
    article = article_or_404(request, article_id, with_text=True)
    context = {
        **card_context(article),
        "paragraphs": paragraphs_of(article.text),
        "tab": tab,
        "flagged_count": lists.flagged(article).count(),
        "scoring_failed": score_thread.is_set_aside(article.pk),
    }
    if tab == "suggestions":
        waiting = waiting_on(article.pk)
        context["cards"] = _suggestion_cards(request, article, waiting, waiting.ids)
        picks = article.decisions.picks().values_list("comment_id", flat=True)
        context["picks"] = cards_for(article, list(picks[:PAGE_LENGTH]))
    elif tab == "related":
        context["related"] = related_rows(request, article)
    else:
        context |= _list(request, article, tab)
    return render(request, "picks/story.html", context)


@require_safe
@for_editors
def more_suggestions(request: HttpRequest, article_id: int) -> HttpResponse:
    """Those that the page lacks. They are added at its end, so nothing moves under the cursor."""
    article, waiting, unseen = _unseen(request, article_id)
    if "all" not in request.GET:
        still_open = sum(str(one.id) in request.GET.getlist("shown") for one in waiting.reserve)
        unseen = unseen[: max(0, SHORTLIST_LENGTH - still_open)]
    cards = _suggestion_cards(request, article, waiting, unseen)
    response = render(request, "picks/cards.html", {**card_context(article), "cards": cards})
    return trigger_client_event(response, "refilled", after="swap")


@require_safe
@for_editors
def news(request: HttpRequest, article_id: int) -> HttpResponse:
    article, _, unseen = _unseen(request, article_id)
    if str(len(unseen)) == request.GET.get("announced"):
        return HttpResponse(status=204)
    return render(request, "picks/news.html", {"article": article, "count": len(unseen)})


def card_context(article: Article) -> dict[str, Any]:
    return {"article": article, "reasons": list(Reason)}


def _unseen(request: HttpRequest, article_id: int) -> tuple[Article, Waiting, list[int]]:
    article = article_or_404(request, article_id)
    waiting, shown = waiting_on(article.pk), set(request.GET.getlist("shown"))
    return article, waiting, [pk for pk in waiting.ids if str(pk) not in shown]


def _suggestion_cards(
    request: HttpRequest, article: Article, waiting: Waiting, ids: list[int]
) -> list[Card]:
    cards = cards_for(article, ids)
    new = _look_at(request, article)
    late = {suggestion.id for suggestion in waiting.reserve if suggestion.is_late_find}
    for card in cards:
        card.is_new, card.is_late_find = str(card.comment.pk) in new, card.comment.pk in late
    return cards


def _look_at(request: HttpRequest, article: Article) -> Collection[str]:
    """Records the look, and returns the suggestions that have come since the last one."""
    story = getattr(article, "story", None)
    if story is None or story.news_at is None:
        return ()
    mine: dict[str, Any] = {"editor": editor_of(request), "article": article}
    looks: list[datetime | None] = [*Look.objects.filter(**mine).values_list("at", flat=True)]
    last = max(filter(None, [*looks, desk_of(request).seen_all_at]), default=None)
    if last is None or last < story.news_at:
        Look.objects.update_or_create(**mine, defaults={"at": timezone.now()})
    return {pk for pk, at in story.suggested.items() if last and at > last.timestamp()}


def _list(request: HttpRequest, article: Article, tab: str) -> dict[str, Any]:
    context: dict[str, Any] = {}
    ids: lists.Ids
    if tab == "comments":
        sort, query = request.GET.get("sort", ""), request.GET.get("q", "").strip()
        ids, ordering = lists.whole_thread(article, sort, query)
        context = {
            "ordering": ordering,
            "ordering_failed": ordering and order_thread.is_set_aside(ordering.pk),
            "orders": [(name, label) for name, (label, _) in lists.PLAIN_ORDERS.items()],
            "rankers": RANKERS,
        }
        if (only := request.GET.get("only", "")).isdecimal():
            ids = article.comments.filter(pk=int(only[:18])).values_list("pk", flat=True)
    else:
        ids = (
            lists.flagged(article)
            if tab == "flagged"
            else lists.decided(article, DECIDED_TABS[tab])
        )
    page = Paginator(ids, PAGE_LENGTH).get_page(request.GET.get("page"))
    return context | {"page": page, "cards": cards_for(article, list(page))}
