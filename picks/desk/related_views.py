"""The related articles beside a story."""

from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from crawling.models import Article, Comment
from crawling.threads import Status
from picks import related
from picks.desk.access import allowed, article_or_404, editor_of, for_editors

ANSWERS = {"yes": True, "no": False, "": None}


def related_rows(request: HttpRequest, article: Article) -> list[dict[str, Any]]:
    """Those found, and any that an editor marked and that are no longer found."""
    relations = {relation.other_id: relation for relation in article.relations.order_by("-score")}
    marks = {mark.other_id: mark for mark in article.marks.all()}
    ids = [*relations, *(pk for pk in marks if pk not in relations and marks[pk].is_related)]
    others = allowed(request, Article.objects.select_related("source").defer("text")).in_bulk(ids)
    linking = [pk for one in relations.values() for pk in (one.own_comment, one.other_comment)]
    comments = (
        Comment.objects.filter(status=Status.VISIBLE).only("text").in_bulk([*filter(None, linking)])
    )
    return [
        {
            "other": others[pk],
            "mark": marks.get(pk),
            "terms": relations[pk].terms if pk in relations else [],
            "here": comments.get(relations[pk].own_comment) if pk in relations else None,
            "there": comments.get(relations[pk].other_comment) if pk in relations else None,
        }
        for pk in ids
        if pk in others
    ]


@require_POST
@for_editors
def mark(request: HttpRequest, article_id: int, other_id: int) -> HttpResponse:
    article, other = (article_or_404(request, pk) for pk in (article_id, other_id))
    if request.POST.get("related") not in ANSWERS or article == other:
        raise BadRequest("Say yes or no, of another article.")
    related.mark(article, other, editor_of(request), ANSWERS[request.POST["related"]])
    if "HX-Request" not in request.headers:
        return redirect("related", article_id)
    row = {"other": other, "mark": article.marks.filter(other=other).first()}
    return render(request, "picks/related_mark.html", {"article": article, "row": row})
