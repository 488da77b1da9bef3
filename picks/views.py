from collections.abc import Callable
from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from crawling.crawler.texts import without_text
from crawling.models import Article, Comment
from crawling.paragraphs import paragraphs_of
from picks import decisions, queries
from picks.models import Decision, Reason, Verdict
from ranking.jobs import score_thread
from ranking.shortlist import SHORTLIST_LENGTH

PAGE_LENGTH = 30
LISTS: dict[str, Callable[[Article], QuerySet[Comment]]] = {
    "comments": queries.visible,
    "flagged": queries.flagged,
    "dismissed": lambda article: queries.decided(article, Verdict.DISMISSED),
}

for_editors = permission_required("picks.use_desk", raise_exception=True)


@require_safe
@for_editors
def article_list(request: HttpRequest) -> HttpResponse:
    page = Paginator(queries.articles_with_counts(), PAGE_LENGTH).get_page(request.GET.get("page"))
    context = {"page": page, "most": SHORTLIST_LENGTH, "without_text": without_text().count()}
    return render(request, "picks/articles.html", context)


@require_safe
@for_editors
def story(request: HttpRequest, article_id: int, tab: str = "suggestions") -> HttpResponse:
    article = get_object_or_404(Article.objects.select_related("source", "scoring"), pk=article_id)
    context = {
        "article": article,
        "paragraphs": paragraphs_of(article.text),
        "tab": tab,
        "flagged_count": queries.flagged(article).count(),
        "scoring_failed": score_thread.is_set_aside(article.pk),
        "reasons": list(Reason),
    }
    if tab in LISTS:
        page = Paginator(LISTS[tab](article), PAGE_LENGTH).get_page(request.GET.get("page"))
        context |= {"page": page, "cards": queries.cards_for(article, page)}
    else:
        context |= {
            "picks": queries.cards_for(article, queries.decided(article, Verdict.APPROVED)),
            "cards": queries.cards_for(article, queries.suggestions(article)[:SHORTLIST_LENGTH]),
        }
    return render(request, "picks/story.html", context)


@require_safe
@for_editors
def more_suggestions(request: HttpRequest, article_id: int) -> HttpResponse:
    """Those that the page lacks. They are added at its end, so nothing moves under the cursor."""
    article = get_object_or_404(Article, pk=article_id)
    shown = set(request.GET.getlist("shown"))
    open_ = list(queries.suggestions(article))
    unseen = [comment for comment in open_ if str(comment.pk) not in shown]
    room = max(0, SHORTLIST_LENGTH - (len(open_) - len(unseen)))
    cards = queries.cards_for(article, unseen[:room])
    return render(request, "picks/cards.html", {"cards": cards})


@require_POST
@for_editors
def decide(request: HttpRequest, comment_id: int, verdict: Verdict) -> HttpResponse:
    comment = get_object_or_404(Comment, pk=comment_id)
    seen = request.POST.get("seen", "")
    return _change(
        request, comment, lambda editor: decisions.decide(comment.pk, editor, verdict, seen)
    )


@require_POST
@for_editors
def undo(request: HttpRequest, decision_id: int) -> HttpResponse:
    decision = get_object_or_404(Decision, pk=decision_id)
    return _change(request, decision.comment, lambda editor: decisions.undo(decision, editor))


@require_POST
@for_editors
def give_reason(request: HttpRequest, decision_id: int) -> HttpResponse:
    decision = get_object_or_404(Decision, pk=decision_id)
    if request.POST.get("reason") not in Reason.values:
        raise BadRequest("Unknown reason.")
    reason = Reason(request.POST["reason"])
    return _change(request, decision.comment, lambda _: decisions.give_reason(decision, reason))


def _change(request: HttpRequest, comment: Comment, change: Callable[[User], None]) -> HttpResponse:
    """Answers with the comment's card as it now stands, or without htmx goes back to the story."""
    notice = ""
    try:
        change(cast(User, request.user))
    except decisions.Refused as refusal:
        notice = str(refusal)
    if "HX-Request" not in request.headers:
        if notice:
            messages.warning(request, notice)
        return redirect("story", comment.article_id)
    comment.refresh_from_db()
    context = {
        "card": queries.cards_for(comment.article, [comment])[0],
        "notice": notice,
        "reasons": list(Reason),
    }
    return trigger_client_event(
        render(request, "picks/card.html", context), "decided", after="swap"
    )
