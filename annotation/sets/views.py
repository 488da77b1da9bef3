"""An admin's pages for making test sets and following them."""

from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from annotation import guides
from annotation.access import for_admins
from annotation.models import Guide, Label, TestSet
from annotation.sets import changes, exchange, progress
from annotation.sets.building import build_set, start_building
from annotation.sets.forms import GuideForm, ImportForm, SetForm
from core.downloads import csv_download, download
from core.errors import UserError
from core.output import printable
from crawling.formats.files import ThreadFiles
from crawling.formats.thread_file import thread_line
from crawling.sources.views import form_page

MAX_IMPORT_BYTES = 50_000_000


@form_page
@for_admins
def set_list(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST or None, request.FILES or None, label_suffix="")
    if form.is_valid():
        try:
            return redirect("set", _import(form.cleaned_data["file"]).pk)
        except UserError as error:
            form.add_error("file", str(error))
    totals = progress.progress_by_set()
    rows = [(s, totals.get(s.pk, progress.Progress())) for s in TestSet.objects.order_by("-pk")]
    return render(request, "annotation/sets.html", {"rows": rows, "form": form})


@form_page
@for_admins
def new_set(request: HttpRequest) -> HttpResponse:
    form = SetForm(request.POST or None)
    if form.is_valid():
        start_building(form.instance)
        return redirect("set", form.instance.pk)
    return render(request, "annotation/new_set.html", {"form": form})


@require_safe
@for_admins
def set_page(request: HttpRequest, set_id: int) -> HttpResponse:
    test_set = get_object_or_404(TestSet, pk=set_id)
    by_article = progress.progress_by_article(test_set)
    articles = test_set.articles.filter(pk__in=by_article).defer("text").order_by("pk")
    context = {
        "set": test_set,
        "total": progress.total_of(by_article),
        "articles": [(article, by_article[article.pk]) for article in articles],
        "people": progress.progress_by_person(test_set),
        "is_set_aside": build_set.is_set_aside(set_id),
        "lacks_a_worker": build_set.lacks_a_worker(set_id),
    }
    return render(request, "annotation/set.html", context)


@require_POST
@for_admins
def freeze(request: HttpRequest, set_id: int) -> HttpResponse:
    changes.freeze(get_object_or_404(TestSet, pk=set_id).pk)
    return redirect("set", set_id)


@require_POST
@for_admins
def remove(request: HttpRequest, set_id: int) -> HttpResponse:
    test_set = get_object_or_404(TestSet, pk=set_id)
    if Label.objects.filter(item__test_set=test_set).exclude(answered_at=None).exists():
        messages.warning(request, "A set that has labels is kept.")
        return redirect("set", set_id)
    test_set.delete()
    return redirect("sets")


@require_safe
@for_admins
def export(request: HttpRequest, set_id: int, ending: str) -> HttpResponseBase:
    test_set = get_object_or_404(TestSet, pk=set_id)
    name = f"{slugify(test_set.name) or 'test-set'}.{ending}"
    if ending == "csv":
        return csv_download(name, exchange.CSV_HEADER, exchange.csv_rows(test_set))
    lines = (thread_line(thread) for _, thread, _ in exchange.threads_of(test_set))
    return download(name, "application/jsonl", lines)


@form_page
@for_admins
def guide(request: HttpRequest, version: int | None = None) -> HttpResponse:
    latest = guides.latest_guide()
    shown = get_object_or_404(Guide, pk=version) if version else latest
    form = GuideForm(request.POST or None, initial={"text": shown.text}, label_suffix="")
    if form.is_valid():
        guides.revise(form.cleaned_data["text"], request.user.get_username())
        return redirect("guide")
    context = {
        "form": form,
        "guide": shown,
        "lines": guides.lines_of(shown),
        "versions": Guide.objects.defer("text").order_by("-version"),
    }
    return render(request, "annotation/guide.html", context)


def _import(upload: "UploadedFile[Any]") -> TestSet:
    def refuse(cause: str) -> None:
        raise UserError(cause)

    if (upload.size or 0) > MAX_IMPORT_BYTES:
        refuse("A test set's file can be 50 MB at most.")
    name = printable(upload.name or "")
    with NamedTemporaryFile() as copy:
        copy.writelines(upload.chunks())
        copy.flush()
        threads = list(ThreadFiles([Path(copy.name)], None, refuse, {Path(copy.name): name}))
    return exchange.import_set(Path(name).stem[:100] or "Imported", threads)
