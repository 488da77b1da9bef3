"""Which sources an editor works on. Every desk page gets its rows through here."""

from typing import Any, TypeVar, cast

from django.contrib.auth.decorators import permission_required
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from crawling.models import Article, Comment
from picks.models import Desk

Rows = TypeVar("Rows", bound=QuerySet[Any, Any])

PAGE_LENGTH = 30

for_editors = permission_required("picks.use_desk", raise_exception=True)


def editor_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def desk_of(request: HttpRequest) -> Desk:
    editor = editor_of(request)
    if not hasattr(editor, "desk"):
        editor.desk = Desk(editor=editor)
    return editor.desk


def allowed(request: HttpRequest, rows: Rows, path_to_source: str = "source") -> Rows:
    desk = desk_of(request)
    if not desk.is_limited or editor_of(request).is_superuser:
        return rows
    return rows.filter(**{f"{path_to_source}__in": desk.sources.values("pk")})


def article_or_404(request: HttpRequest, article_id: int, *, with_text: bool = False) -> Article:
    articles = Article.objects.select_related("source", "scoring", "story")
    return get_object_or_404(
        allowed(request, articles if with_text else articles.defer("text")), pk=article_id
    )


def comment_or_404(request: HttpRequest, **which: int) -> Comment:
    return get_object_or_404(allowed(request, Comment.objects.all(), "article__source"), **which)
