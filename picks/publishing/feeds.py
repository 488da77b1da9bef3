"""The public feeds. They need no login, and hold live picks only."""

import re
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import linebreaks
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import conditional_page, require_http_methods

from crawling.addresses import MAX_URL_LENGTH
from crawling.models import Source
from crawling.store import article_id_at
from picks.models import Pick
from picks.publishing.records import ANONYMOUS, public_record
from picks.related import published_links

CACHE_SECONDS = 30
ATOM_ENTRIES = 50
CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "If-None-Match",
    "Access-Control-Expose-Headers": "ETag",
}
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def public_feed(view: Any) -> Any:
    cached = cache_control(public=True, max_age=CACHE_SECONDS)(conditional_page(view))

    @login_not_required
    @require_http_methods(["GET", "HEAD", "OPTIONS"])
    def for_any_origin(request: HttpRequest, **which: int) -> HttpResponse:
        response = (
            HttpResponse(status=204) if request.method == "OPTIONS" else cached(request, **which)
        )
        for name, value in CORS.items():
            response[name] = value
        return response

    return csrf_exempt(for_any_origin)


@public_feed
def article_picks(request: HttpRequest) -> HttpResponse:
    """An article that is unknown or watch only has no picks, and looks like any other without."""
    url = request.GET.get("url", "").strip()
    try:
        article_id = article_id_at(url[:MAX_URL_LENGTH])
    except ValueError:
        return JsonResponse({"error": "Give the article's address as ?url=https://…"}, status=400)
    picks = Pick.objects.live().in_full().filter(decision__article=article_id or 0)
    records = [public_record(pick) for pick in picks.order_by("decision__order", "pk")]
    return JsonResponse({"url": url, "picks": records, "related": published_links(article_id or 0)})


@public_feed
def source_picks(request: HttpRequest, source_id: int) -> HttpResponse:
    source = get_object_or_404(Source, pk=source_id, ours=True)
    here = request.build_absolute_uri(request.path)
    feed = Atom1Feed(
        _xml(f"{source}: readers’ comments"),
        source.address or here,
        "",
        feed_url=here,
        feed_guid=here,
    )
    for pick in source.picks.live().in_full().order_by("-pk")[:ATOM_ENTRIES]:
        article, name = pick.decision.article, _xml(pick.byline or ANONYMOUS)
        feed.add_item(
            title=_xml(f"{name} on “{article}”"),
            link=article.url,
            # Atom's summary is HTML here, so the reader's words are escaped as such first.
            description=linebreaks(_xml(pick.decision.text), autoescape=True),
            author_name=name,
            pubdate=pick.decision.decided_at,
            updateddate=pick.decision.decided_at,
            unique_id=pick.public_id.urn,
        )
    return HttpResponse(feed.writeString("utf-8"), content_type=feed.content_type)


def _xml(text: str) -> str:
    return NOT_IN_XML.sub("", text)
