from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from crawling.addresses import site_of
from crawling.crawler.survey import Survey, survey
from crawling.importing import source_of_site
from crawling.models import Source, Upload
from crawling.platforms.registry import PLATFORMS
from crawling.problems import Problem
from crawling.sources import saving
from crawling.sources.forms import AddressForm, SourceForm
from crawling.sources.health import health_of
from crawling.sources.presets import PRESETS, new_source

# An admin is waiting, and a preview is fewer requests than a browser makes for one page.
PREVIEW_DELAY_SECONDS = 0.2
UPLOADS_SHOWN = 5

for_admins = permission_required("crawling.manage_sources", raise_exception=True)
form_page = require_http_methods(["GET", "HEAD", "POST"])


@require_safe
@for_admins
def source_list(request: HttpRequest) -> HttpResponse:
    context = {
        "rows": [(source, health_of(source)) for source in Source.objects.order_by("name")],
        "uploads": Upload.objects.order_by("-pk")[:UPLOADS_SHOWN],
    }
    return render(request, "sources/list.html", context)


@require_safe
@for_admins
def source_page(request: HttpRequest, source_id: int) -> HttpResponse:
    source = get_object_or_404(Source, pk=source_id)
    context = {
        "source": source,
        "health": health_of(source),
        "platform": PLATFORMS.get(source.platform),
        "crawls": source.crawls.exclude(finished_at=None).order_by("-pk")[:5],
    }
    return render(request, "sources/source.html", context)


@form_page
@for_admins
def paste_address(request: HttpRequest) -> HttpResponse:
    form = AddressForm(request.POST or None, label_suffix="")
    if not form.is_valid():
        return render(request, "sources/new.html", {"form": form, "presets": PRESETS})
    source = _source_for(form.cleaned_data["address"])
    if source.pk and Source.objects.filter(pk=source.pk).exclude(address="").exists():
        messages.info(request, "That site is a source already.")
        return redirect("source", source.pk)
    found = _survey(source)
    if source.pk is None and source.name == site_of(form.cleaned_data["address"]):
        is_free = not Source.objects.filter(name=found.site_name).exists()
        source.name = (is_free and found.site_name[:100]) or site_of(source.address)
    return _form(request, SourceForm(instance=source), found, is_new=True)


@require_safe
@for_admins
def preset(request: HttpRequest, name: str) -> HttpResponse:
    if name not in PRESETS:
        raise Http404
    return _form(request, SourceForm(instance=_source_for(PRESETS[name]["address"])), is_new=True)


@form_page
@sensitive_post_parameters()
@for_admins
def edit(request: HttpRequest, source_id: int | None = None) -> HttpResponse:
    """Without an id, it takes the form of a source that is not saved yet."""
    source = get_object_or_404(Source, pk=source_id) if source_id else Source()
    if request.method != "POST" and not source_id:
        return redirect("new-source")
    form = SourceForm(request.POST or None, instance=source)
    if "preview" in request.POST:
        form.fields["ours"].required = False
        found = _survey(source) if form.is_valid() and source.address else None
        if "HX-Request" in request.headers:
            return render(request, "sources/preview.html", {"form": form, "found": found})
        form.ask_again_for_secrets()
        return _form(request, form, found, is_new=not source_id)
    if form.is_valid():
        saving.save_source(source)
        return redirect("source", source.pk)
    if form.is_bound:
        form.ask_again_for_secrets()
    return _form(request, form, is_new=not source_id)


@require_POST
@for_admins
def crawl_now(request: HttpRequest, source_id: int) -> HttpResponse:
    saving.crawl_now(get_object_or_404(Source.objects.exclude(address=""), pk=source_id))
    return redirect("source", source_id)


@require_POST
@for_admins
def set_paused(request: HttpRequest, source_id: int, paused: bool) -> HttpResponse:
    source = get_object_or_404(Source, pk=source_id)
    source.paused = paused
    saving.save_source(source)
    return redirect("source", source_id)


@require_POST
@for_admins
def remove(request: HttpRequest, source_id: int) -> HttpResponse:
    get_object_or_404(Source, pk=source_id, articles=None).delete()
    return redirect("sources")


def _source_for(address: str) -> Source:
    """A source that imports have filled goes on as the one that is crawled."""
    source = source_of_site(site_of(address)) or new_source(address)
    source.address = source.address or address
    return source


def _survey(source: Source) -> Survey:
    try:
        return survey(source, delay=min(source.delay_seconds, PREVIEW_DELAY_SECONDS))
    except Problem as problem:
        return Survey(problems=[str(problem)])


def _form(
    request: HttpRequest, form: SourceForm, found: Survey | None = None, *, is_new: bool
) -> HttpResponse:
    return render(request, "sources/form.html", {"form": form, "found": found, "is_new": is_new})
