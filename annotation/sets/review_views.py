"""Agreement, adjudication and check items."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from annotation import agreement
from annotation.access import SCALE, for_admins, label_sent
from annotation.alpha import alphas
from annotation.models import Item, Label, Role, TestSet
from annotation.sets import changes

PAGE_LENGTH = 10


@require_safe
@for_admins
def agreement_page(request: HttpRequest, set_id: int) -> HttpResponse:
    test_set = get_object_or_404(TestSet, pk=set_id)
    by_item = agreement.labels_by_item(test_set)
    context = {
        "set": test_set,
        "alphas": alphas(by_item.values()),
        "paired": sum(len(values) > 1 for values in by_item.values()),
        "habits": agreement.habits_of_annotators(test_set, by_item),
    }
    return render(request, "annotation/agreement.html", context)


@require_safe
@for_admins
def disagreements(request: HttpRequest, set_id: int) -> HttpResponse:
    test_set = get_object_or_404(TestSet, pk=set_id)
    by_item = agreement.labels_by_item(test_set)
    settled = set(
        test_set.items.filter(role=Role.MAIN).exclude(answer=None).values_list("pk", flat=True)
    )
    waiting = [pk for pk in agreement.widest_disagreements(by_item) if pk not in settled]
    shown = sorted(settled) if "settled" in request.GET else waiting
    page = Paginator(shown, PAGE_LENGTH).get_page(request.GET.get("page"))
    context = {"page": page, "waiting": len(waiting), "settled": len(settled)}
    return render(request, "annotation/disagreements.html", context | _cards(test_set, list(page)))


@require_POST
@for_admins
def adjudicate(request: HttpRequest, item_id: int) -> HttpResponse:
    item = get_object_or_404(Item, pk=item_id, role=Role.MAIN)
    answer = None if "clear" in request.POST else label_sent(request.POST.get("label"))
    _try(request, lambda admin: changes.adjudicate(item, answer, admin))
    return redirect(reverse("disagreements", args=[item.test_set_id]))


@require_safe
@for_admins
def checks(request: HttpRequest, set_id: int) -> HttpResponse:
    test_set = get_object_or_404(TestSet, pk=set_id)
    # Of those that nobody has had. Comments that are only context cost the set nothing.
    untouched = test_set.items.filter(role__in=[Role.CONTEXT, Role.MAIN], labels=None)
    offered = untouched.order_by("role", "?").values_list("pk", flat=True)[:1]
    made = test_set.items.filter(role=Role.CHECK).order_by("pk")
    return render(
        request, "annotation/checks.html", {"made": made} | _cards(test_set, list(offered))
    )


@require_POST
@for_admins
def make_check(request: HttpRequest, item_id: int) -> HttpResponse:
    item, answer = get_object_or_404(Item, pk=item_id), label_sent(request.POST.get("label"))
    _try(request, lambda admin: changes.make_check(item, answer, admin))
    return redirect("checks", item.test_set_id)


def _cards(test_set: TestSet, ids: list[int]) -> dict[str, Any]:
    answered = Prefetch("labels", Label.objects.exclude(answered_at=None).order_by("annotator"))
    items = test_set.items.select_related("article").prefetch_related(answered).in_bulk(ids)
    near = test_set.items.filter(key__in={item.parent_key for item in items.values()})
    parents = {(parent.article_id, parent.key): parent for parent in near}
    cards = [(items[pk], parents.get((items[pk].article_id, items[pk].parent_key))) for pk in ids]
    return {"set": test_set, "cards": cards, "scale": SCALE}


def _try(request: HttpRequest, change: Callable[[str], None]) -> None:
    try:
        change(request.user.get_username())
    except changes.Closed as closed:
        messages.warning(request, str(closed))
