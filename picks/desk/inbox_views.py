"""The stories that need an editor, the most promising first."""

from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from core.models import Installation
from crawling.crawler.texts import without_text
from crawling.models import Article, Comment
from crawling.threads import Status
from picks.desk.access import PAGE_LENGTH, allowed, desk_of, editor_of, for_editors
from picks.desk.filters import Filters
from picks.models import Desk, Look, Story

TABS = {
    "waiting": "Waiting",
    "new": "New",
    "late": "Late finds",
    "unpicked": "No pick yet",
    "later": "Later",
    "all": "All stories",
}


@require_safe
@for_editors
def inbox(request: HttpRequest) -> HttpResponse:
    filters, conditions = Filters(request), _conditions(request)
    stories = filters.apply(Story.objects.all())
    counts = stories.aggregate(**{f"{t}_": Count("pk", filter=q) for t, q in conditions.items()})
    # Until something has been ranked, the list of what waits would be an empty page.
    usual = "waiting" if counts["waiting_"] or not _any_unranked(stories) else "all"
    tab = request.GET.get("show", "") if request.GET.get("show") in TABS else usual
    ordered = stories.filter(conditions[tab]).order_by("-dated" if tab == "all" else "-promise")
    paginator = Paginator(
        ordered.select_related("source").annotate(is_new=conditions["new"]), PAGE_LENGTH
    )
    paginator.count = counts[f"{tab}_"]
    page = paginator.get_page(request.GET.get("page"))
    articles = Article.objects.only("title", "url").in_bulk([story.pk for story in page])
    best = Comment.objects.filter(status=Status.VISIBLE).in_bulk([s.best_id for s in page])
    context = {
        "filters": filters,
        "tab": tab,
        "tabs": [(name, label, counts[f"{name}_"]) for name, label in TABS.items()],
        "page": page,
        "rows": [(story, articles[story.pk], best.get(story.best_id)) for story in page],
        "has_stories": counts["all_"] or allowed(request, Story.objects.all()).exists(),
        "is_paused": Installation.objects.filter(deliveries_paused=True).exists(),
        "without_text": allowed(request, without_text()).count(),
    }
    return render(request, "picks/inbox.html", context)


@require_safe
@for_editors
def next_story(request: HttpRequest, article_id: int) -> HttpResponse:
    """The next down the inbox, and from the top again after the last."""
    waiting = allowed(request, Story.objects.filter(waiting__gt=0)).exclude(pk=article_id)
    ids = waiting.order_by("-promise").values_list("pk", flat=True)
    try:
        below = ids.filter(promise__lt=float(request.GET.get("below", ""))).first()
    except ValueError:
        below = None
    following = below or ids.first()
    return redirect("story", following) if following else redirect("desk")


@require_POST
@for_editors
def mark_all_seen(request: HttpRequest) -> HttpResponse:
    Desk.objects.update_or_create(
        editor=editor_of(request), defaults={"seen_all_at": timezone.now()}
    )
    Look.objects.filter(editor=editor_of(request)).delete()
    return redirect("desk")


def _conditions(request: HttpRequest) -> dict[str, Q]:
    looks = Look.objects.filter(editor=editor_of(request), article=OuterRef("pk"))
    since = desk_of(request).seen_all_at
    has_news = Q(news_at__gt=since) if since else Q(news_at__isnull=False)
    return {
        "waiting": Q(waiting__gt=0),
        "new": Q(waiting__gt=0) & has_news & ~Q(Exists(looks.filter(at__gte=OuterRef("news_at")))),
        "late": Q(late_finds__gt=0),
        "unpicked": Q(comments__gt=0, picks=0, source_picks=0),
        "later": Q(later__gt=0),
        "all": Q(),
    }


def _any_unranked(stories: QuerySet[Story]) -> bool:
    return stories.filter(is_ranked=False).exists()
