from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from core.charts import chart_download
from core.downloads import csv_download
from picks.desk.access import PAGE_LENGTH, for_editors
from picks.desk.filters import Filters
from picks.desk.report import report_on
from picks.models import Decision, Pick
from picks.publishing.records import ANONYMOUS
from ranking.models import Correction

CSV_HEADER = ("source", "article", "title", "comment", "name", "text", "posted", "picked")


@require_safe
@for_editors
def report(request: HttpRequest) -> HttpResponseBase:
    filters = Filters(request)
    decisions = filters.apply(Decision.objects.all(), "article__story__", "decided_at")
    figures, charts = report_on(decisions)
    if "csv" in request.GET:
        return chart_download(charts, request.GET["csv"])
    return render(request, "picks/report.html", {"filters": filters, "charts": charts, **figures})


@require_safe
@for_editors
def log(request: HttpRequest) -> HttpResponse:
    filters, is_warnings = Filters(request), "warnings" in request.GET
    if is_warnings:
        corrections = Correction.objects.select_related("editor", "comment")
        rows = filters.apply(corrections, "comment__article__story__", "made_at").order_by("-pk")
        page = Paginator(rows, PAGE_LENGTH).get_page(request.GET.get("page"))
        return render(request, "picks/warning_log.html", {"filters": filters, "page": page})
    decisions = Decision.objects.select_related("editor", "undone_by").order_by("-pk")
    listed = filters.apply(decisions, "article__story__", "decided_at")
    decided = Paginator(listed, PAGE_LENGTH).get_page(request.GET.get("page"))
    return render(request, "picks/log.html", {"filters": filters, "page": decided})


@require_safe
@for_editors
def picks_csv(request: HttpRequest) -> HttpResponseBase:
    live = Pick.objects.live().in_full().order_by("decision__article", "decision__order")
    picks = Filters(request).apply(live, dated="decision__decided_at")
    rows = (
        (
            pick.source.name,
            pick.decision.article.url,
            pick.decision.article.title,
            pick.decision.comment.key,
            pick.byline or ANONYMOUS,
            pick.decision.text,
            pick.decision.comment.posted,
            pick.decision.decided_at,
        )
        for pick in picks.iterator()
    )
    return csv_download("picks.csv", CSV_HEADER, rows)
