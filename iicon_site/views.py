from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from core.jobs.presence import unfilled_roles
from core.models import Installation


def home(request: HttpRequest) -> HttpResponse:
    if request.user.has_perm("picks.use_desk"):
        return redirect("desk")
    if request.user.has_perm("annotation.label"):
        return redirect("my-sets")
    return render(request, "home.html")


@login_not_required
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        Installation.objects.exists()
        unfilled = unfilled_roles() if "workers" in request.GET else []
    except Error:
        return JsonResponse({"status": "the database is unreachable"}, status=503)
    if unfilled:
        return JsonResponse(
            {"status": f"nothing is running for: {', '.join(unfilled)}"}, status=503
        )
    return JsonResponse({"status": "ok"})
