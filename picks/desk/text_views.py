"""Articles whose comments came without the story."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from crawling.crawler.texts import paste_text, without_text
from crawling.jobs import want_texts
from crawling.threads import MAX_ARTICLE_LENGTH
from picks.desk.access import PAGE_LENGTH, allowed, article_or_404, for_editors


@require_safe
@for_editors
def missing_texts(request: HttpRequest) -> HttpResponse:
    articles = allowed(request, without_text()).select_related("source").order_by("-dated", "-pk")
    context = {
        "page": Paginator(articles, PAGE_LENGTH).get_page(request.GET.get("page")),
        "being_fetched": articles.filter(text_wanted=True).count(),
    }
    return render(request, "picks/missing_texts.html", context)


@require_POST
@for_editors
def fetch_texts(request: HttpRequest, article_id: int | None = None) -> HttpResponse:
    wanted = allowed(request, without_text())
    want_texts(wanted.filter(pk=article_or_404(request, article_id).pk) if article_id else wanted)
    return _back(request, article_id)


@require_POST
@for_editors
def paste(request: HttpRequest, article_id: int) -> HttpResponse:
    article = article_or_404(request, article_id)
    text = request.POST.get("text", "").strip()
    if 0 < len(text) <= MAX_ARTICLE_LENGTH // 2:
        paste_text(article.pk, text)
    else:
        messages.warning(request, f"Paste between 1 and {MAX_ARTICLE_LENGTH // 2:,} characters.")
    return _back(request, article_id)


def _back(request: HttpRequest, article_id: int | None) -> HttpResponse:
    if article_id and "from_list" not in request.POST:
        return redirect("story", article_id)
    return redirect("missing-texts")
