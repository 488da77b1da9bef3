"""Nothing here may send a score, a vote, a pick, a name or another person's label."""

from uuid import UUID

from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect

from annotation.access import SCALE, for_annotators, label_sent
from annotation.guides import latest_guide, lines_of
from annotation.labelling import handing_out
from annotation.models import Guide, Label, Role, TestSet
from annotation.sets.changes import Closed
from crawling.paragraphs import paragraphs_of
from crawling.sources.views import form_page
from picks.desk.access import editor_of

MAX_NOTE_LENGTH = 2_000


@require_safe
@for_annotators
def my_sets(request: HttpRequest) -> HttpResponse:
    user, sets = editor_of(request), TestSet.objects.filter(state=TestSet.State.OPEN).order_by("pk")
    rows = [
        (
            test_set,
            handing_out.labels_of(user, test_set).exclude(answered_at=None).count(),
            handing_out.left_for(user, test_set).count(),
        )
        for test_set in sets
    ]
    return render(request, "annotation/my_sets.html", {"rows": rows})


@require_safe
@never_cache
@for_annotators
def resume(request: HttpRequest, set_id: int) -> HttpResponse:
    test_set = get_object_or_404(TestSet, pk=set_id)
    try:
        label = handing_out.next_for(editor_of(request), set_id)
    except Closed:
        label = None
    if label:
        return redirect("label", label.token)
    last = handing_out.labels_of(editor_of(request), test_set).last()
    return render(request, "annotation/finished.html", {"set": test_set, "last": last})


@form_page
@never_cache
@for_annotators
def label_page(request: HttpRequest, token: UUID) -> HttpResponse:
    mine = Label.objects.filter(user=editor_of(request)).select_related("item__test_set")
    label, guide = get_object_or_404(mine, token=token), latest_guide()
    if request.method != "POST":
        article = label.item.article
        context = {"title": article.title, "paragraphs": paragraphs_of(article.text)}
        return _show(
            request, "annotation/label.html", label, guide, lines=lines_of(guide), **context
        )

    value = None if "skip" in request.POST else label_sent(request.POST.get("label"))
    note, version = request.POST.get("note", "").strip(), request.POST.get("guide", "")
    if len(note) > MAX_NOTE_LENGTH * 2 or "\x00" in note:
        raise BadRequest("The note is too long.")
    had = int(version) if version.isdecimal() and len(version) < 9 else guide.version
    try:
        with transaction.atomic():
            handing_out.answer(label, value, note.replace("\r\n", "\n"), min(had, guide.version))
            following = label if label.item.role == Role.PRACTICE else _after(request, label)
    except Closed as closed:
        return _show(request, _part_or_page(request), label, guide, notice=f"Not saved. {closed}")
    if following is None:
        return _go(request, reverse("resume", args=[label.item.test_set_id]))
    address = reverse("label", args=[following.token])
    is_same_page = following.item.article_id == label.item.article_id and had == guide.version
    if "HX-Request" in request.headers and is_same_page:
        return _show(request, "annotation/task.html", following, guide)
    return _go(request, address)


def _after(request: HttpRequest, label: Label) -> Label | None:
    """Someone who has gone back comes forward through their own labels."""
    mine = handing_out.labels_of(editor_of(request), label.item.test_set).exclude(answered_at=None)
    later = mine.filter(pk__gt=label.pk).first()
    return later or handing_out.next_for(editor_of(request), label.item.test_set_id)


def _show(
    request: HttpRequest, template: str, label: Label, guide: Guide, **more: object
) -> HttpResponse:
    item, test_set = label.item, label.item.test_set
    mine = handing_out.labels_of(editor_of(request), test_set)
    parents = test_set.items.filter(article=item.article_id, key=item.parent_key)
    is_practice = item.role == Role.PRACTICE
    context = {
        "set": test_set,
        "label": label,
        "text": item.text,
        "parent": parents.values_list("text", flat=True).first() if item.parent_key else None,
        "previous": mine.filter(pk__lt=label.pk).values_list("token", flat=True).last(),
        "done": mine.exclude(answered_at=None).count(),
        "is_practice": is_practice,
        "feedback": item if is_practice and label.answered_at else None,
        "guide": guide,
        "scale": SCALE,
        "most_note": MAX_NOTE_LENGTH,
    }
    return render(request, template, context | more)


def _part_or_page(request: HttpRequest) -> str:
    return "annotation/task.html" if "HX-Request" in request.headers else "annotation/label.html"


def _go(request: HttpRequest, address: str) -> HttpResponse:
    return (
        HttpResponseClientRedirect(address)
        if "HX-Request" in request.headers
        else redirect(address)
    )
