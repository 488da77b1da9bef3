from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from crawling.erasure import finding
from crawling.erasure.erasing import ask_to_erase, erase_commenters
from crawling.erasure.marks import MARK
from crawling.models import Comment, Erasure, Source
from crawling.sources.views import form_page
from crawling.threads import MAX_KEY_LENGTH

LATEST_SHOWN = 20


@form_page
@never_cache
@permission_required("crawling.manage_sources", raise_exception=True)
def erasure(request: HttpRequest) -> HttpResponse:
    if "mark" in request.POST:
        if not MARK.fullmatch(request.POST["mark"]):
            raise BadRequest("That is no commenter.")
        ask_to_erase([request.POST["mark"]], request.user.get_username())
        messages.success(request, "The commenter is being erased.")
        return redirect("erasure")
    # Posted, so that the name stays out of the proxy's log and the browser's history.
    who, comment = request.POST.get("who", "").strip(), request.GET.get("comment", "")
    found = None
    if who:
        found = finding.called(who[:MAX_KEY_LENGTH], Source.objects.all())
    elif comment.isdecimal():
        found = finding.authors_of(Comment.objects.filter(pk=int(comment[:18])))
    context = {
        "who": who,
        "found": found,
        "most": finding.MOST_SHOWN,
        "erasures": Erasure.objects.order_by("-pk")[:LATEST_SHOWN],
        "is_busy": erase_commenters.is_waiting(0),
        "is_set_aside": erase_commenters.is_set_aside(0),
        "lacks_a_worker": erase_commenters.lacks_a_worker(0),
    }
    return render(request, "sources/erasure.html", context)
