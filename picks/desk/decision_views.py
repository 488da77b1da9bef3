"""What the buttons on a card do."""

from collections.abc import Callable

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from crawling.models import Comment
from picks import decisions
from picks.desk import lists
from picks.desk.access import article_or_404, comment_or_404, editor_of, for_editors
from picks.desk.cards import cards_for
from picks.desk.story_views import card_context
from picks.models import Decision, Reason, Verdict


@require_POST
@for_editors
def decide(request: HttpRequest, comment_id: int, verdict: Verdict) -> HttpResponse:
    comment, sent = comment_or_404(request, pk=comment_id), request.POST
    model, position = sent.get("model"), sent.get("position", "")
    seen = decisions.Seen(
        sent.get("seen", ""),
        model and "".join(filter(str.isprintable, model))[:100],
        int(position) if position.isdecimal() and len(position) < 4 else None,
    )
    editor = editor_of(request)
    return _change(request, comment, lambda: decisions.decide(comment.pk, editor, verdict, seen))


@require_POST
@for_editors
def set_warning(request: HttpRequest, comment_id: int) -> HttpResponse:
    comment = comment_or_404(request, pk=comment_id)
    warning, seen = request.POST.get("warning"), request.POST.get("seen", "")
    if warning not in ("", "uncivil", "spam"):
        raise BadRequest("Unknown warning.")
    editor = editor_of(request)
    return _change(
        request, comment, lambda: decisions.set_warning(comment.pk, editor, warning, seen)
    )


@require_POST
@for_editors
def undo(request: HttpRequest, decision_id: int) -> HttpResponse:
    decision = _decision_or_404(request, decision_id)
    return _change(request, decision.comment, lambda: decisions.undo(decision, editor_of(request)))


@require_POST
@for_editors
def give_reason(request: HttpRequest, decision_id: int) -> HttpResponse:
    decision = _decision_or_404(request, decision_id)
    if request.POST.get("reason") not in Reason.values:
        raise BadRequest("Unknown reason.")
    reason = Reason(request.POST["reason"])
    return _change(request, decision.comment, lambda: decisions.give_reason(decision, reason))


@require_POST
@for_editors
def move(request: HttpRequest, decision_id: int, step: int) -> HttpResponse:
    decision = _decision_or_404(request, decision_id)
    decisions.move(decision, step)
    return redirect("picks", decision.article_id)


@require_safe
@for_editors
def pick_state(request: HttpRequest, comment_id: int) -> HttpResponse:
    comment = comment_or_404(request, pk=comment_id)
    [card] = cards_for(comment.article, [comment.pk])
    return render(request, "picks/state.html", {"card": card})


def _decision_or_404(request: HttpRequest, decision_id: int) -> Decision:
    return comment_or_404(request, decisions=decision_id).decisions.get(pk=decision_id)


def _change(request: HttpRequest, comment: Comment, change: Callable[[], object]) -> HttpResponse:
    """Answers with the comment's card as it now stands, or without htmx goes back to the story."""
    notice = ""
    try:
        change()
    except decisions.Refused as refusal:
        notice = str(refusal)
    if "HX-Request" not in request.headers:
        if notice:
            messages.warning(request, notice)
        return redirect("story", comment.article_id)
    article = article_or_404(request, comment.article_id)
    [card] = cards_for(article, [comment.pk])
    # The card keeps its tags, so that its height stays and nothing below it moves.
    card.is_new, card.is_late_find = "is_new" in request.POST, "is_late_find" in request.POST
    context = {"card": card, "notice": notice, "flagged_count": lists.flagged(article).count()}
    response = render(request, "picks/changed.html", card_context(article) | context)
    return trigger_client_event(response, "decided", after="swap")
