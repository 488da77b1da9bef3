"""Where an admin sets up publishing, and sees what was sent."""

from typing import Any

from django import forms
from django.conf import settings
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.templatetags.static import static
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from core.encryption import encrypt
from crawling.models import Source
from crawling.platforms.registry import PLATFORMS
from crawling.sources.forms import AddressField
from crawling.sources.views import for_admins
from picks.api.tokens import issue_token
from picks.desk.access import PAGE_LENGTH, editor_of
from picks.models import ApiToken, Delivery, Destination
from picks.publishing import deliveries
from picks.publishing.targets import webhook
from picks.publishing.targets.registry import TARGETS


class WebhookForm(forms.Form):
    url = AddressField(label="Address to send picks to")


class TokenForm(forms.Form):
    name = forms.CharField(label="What the token is for", max_length=100)
    may_decide = forms.BooleanField(
        label="It may approve and withdraw picks, in my name", required=False
    )


@require_safe
@for_admins
def publishing(request: HttpRequest, source_id: int) -> HttpResponse:
    return _page(request, get_object_or_404(Source, pk=source_id))


@require_POST
@never_cache
@for_admins
def add_webhook(request: HttpRequest, source_id: int) -> HttpResponse:
    source = get_object_or_404(Source, pk=source_id, ours=True)
    form = WebhookForm(request.POST, label_suffix="")
    if not form.is_valid():
        return _page(request, source, webhook_form=form)
    secret = webhook.new_secret()
    source.destinations.create(
        target="webhook", url=form.cleaned_data["url"], encrypted_secret=encrypt(secret.encode())
    )
    return _page(request, source, secret=secret, secret_name="The webhook’s signing secret")


@require_POST
@for_admins
def start_write_back(request: HttpRequest, source_id: int) -> HttpResponse:
    source = get_object_or_404(Source, pk=source_id, ours=True, platform__in=TARGETS)
    with transaction.atomic():
        destination, _ = source.destinations.get_or_create(target=source.platform)
        deliveries.queue(destination.pk, Delivery.Event.TEST)
    return redirect("publishing", source_id)


@require_POST
@for_admins
def send_test(request: HttpRequest, destination_id: int) -> HttpResponse:
    destination = get_object_or_404(Destination, pk=destination_id)
    with transaction.atomic():
        deliveries.queue(destination.pk, Delivery.Event.TEST)
    return redirect("publishing", destination.source_id)


@require_POST
@for_admins
def remove_destination(request: HttpRequest, destination_id: int) -> HttpResponse:
    destination = get_object_or_404(Destination, pk=destination_id)
    destination.delete()
    return redirect("publishing", destination.source_id)


@require_POST
@for_admins
def retry(request: HttpRequest, delivery_id: int) -> HttpResponse:
    delivery = get_object_or_404(Delivery, pk=delivery_id)
    deliveries.retry(delivery)
    return redirect("publishing", delivery.destination.source_id)


@require_POST
@never_cache
@for_admins
def add_token(request: HttpRequest, source_id: int) -> HttpResponse:
    source, form = get_object_or_404(Source, pk=source_id), TokenForm(request.POST, label_suffix="")
    if not form.is_valid():
        return _page(request, source, token_form=form)
    secret = issue_token(source, editor_of(request), **form.cleaned_data)
    return _page(request, source, secret=secret, secret_name="The new API token")


@require_POST
@for_admins
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(ApiToken, pk=token_id)
    token.delete()
    return redirect("publishing", token.source_id)


def _page(request: HttpRequest, source: Source, **context: Any) -> HttpResponse:
    log = Delivery.objects.filter(destination__source=source).order_by("-pk")
    page = Paginator(log.select_related("destination", "pick__decision"), PAGE_LENGTH)
    destinations = list(source.destinations.order_by("pk"))
    is_off = source.platform in TARGETS and source.platform not in {d.target for d in destinations}
    site = settings.IICON_URL or request.build_absolute_uri("/").rstrip("/")
    defaults = {
        "source": source,
        "site": site,
        "embed": f'<script src="{site}{static("iicon/embed.js")}" async></script>',
        "is_public": bool(settings.IICON_URL),
        "destinations": destinations,
        "could_write_to": PLATFORMS[source.platform].label if is_off else "",
        "page": page.get_page(request.GET.get("page")),
        "is_sending": log.filter(state=Delivery.State.PENDING).exists(),
        "lacks_a_worker": any(deliveries.deliver.lacks_a_worker(d.pk) for d in destinations),
        "tokens": source.tokens.select_related("owner").order_by("pk"),
        "webhook_form": WebhookForm(label_suffix=""),
        "token_form": TokenForm(label_suffix=""),
    }
    return render(request, "picks/publishing.html", defaults | context)
