"""Refuses a request by its headers, before anything reads its body or the database."""

import time
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, JsonResponse

from core.hashing import digest
from crawling.uploads import MAX_UPLOAD_BYTES, TOO_LARGE

View = Callable[[HttpRequest], HttpResponse]

REQUESTS_A_MINUTE = 6_000


def refuse_what_is_past_a_limit(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        size = int(length[:18]) if length.isdecimal() else 0
        if _is_for_the_api(request) and size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            cause = "A request can be 20 MB at most. Send the comments in parts."
            return _refusal(request, 413, cause)
        if size > MAX_UPLOAD_BYTES:
            return _refusal(request, 413, TOO_LARGE)
        if "%00" in request.META.get("QUERY_STRING", ""):
            return _refusal(request, 400, "The address has a NUL character in it.")
        if _requests_this_minute(request) > REQUESTS_A_MINUTE:
            cause = f"A login or token can make {REQUESTS_A_MINUTE:,} requests a minute."
            return _refusal(request, 429, cause, {"Retry-After": f"{60 - time.time() % 60:.0f}"})
        return get_response(request)

    return middleware


def _requests_this_minute(request: HttpRequest) -> int:
    """Readers of the public feeds are not counted: behind a proxy, they all have one address."""
    login = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    if who := request.headers.get("Authorization") if _is_for_the_api(request) else login:
        key = f"requests-{digest(ascii(who))}-{time.time() // 60}"
        cache.add(key, 0, timeout=60)
        # The cache may have dropped the count to make room.
        with suppress(ValueError):
            return cache.incr(key)
    return 0


def _is_for_the_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/v1/")


def _refusal(
    request: HttpRequest, status: int, cause: str, headers: dict[str, str] | None = None
) -> HttpResponse:
    if _is_for_the_api(request):
        return JsonResponse({"detail": cause}, status=status, headers=headers)
    return HttpResponse(cause, "text/plain; charset=utf-8", status=status, headers=headers)
