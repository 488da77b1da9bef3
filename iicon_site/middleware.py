from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth import middleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest
from django_htmx.http import HttpResponseClientRedirect


class LoginRequiredMiddleware(middleware.LoginRequiredMiddleware):
    def process_view(self, request: HttpRequest, view_func: Any, *details: Any) -> Any:
        # Asked first, since reading the session adds "Vary: Cookie" and spoils a feed's caching.
        if getattr(view_func, "login_required", True):
            return super().process_view(request, view_func, *details)
        return None

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        # htmx would follow a plain redirect and put the login page inside a comment's card.
        if page := request.headers.get("HX-Current-URL"):
            login = redirect_to_login(urlsplit(page).path, settings.LOGIN_URL)
            return HttpResponseClientRedirect(login.url)
        return super().handle_no_permission(request, view_func)
