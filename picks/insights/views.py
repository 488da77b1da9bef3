from collections import Counter
from collections.abc import Iterable, Mapping

from django.db.models import Count, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from core.charts import Bar, BarChart, chart_download
from crawling.models import Comment
from crawling.threads import Status
from picks.desk.access import for_editors
from picks.desk.filters import Filters
from picks.insights.bands import BY_MAGNITUDE, BY_TWENTIES, DURATIONS, band_of
from picks.insights.crowds import people_in
from picks.models import Crowd, Insight

COUNTED_EXACTLY = 10_000
AFTER = [f"after_{band}" for band in range(len(DURATIONS))]


@require_safe
@for_editors
def insights(request: HttpRequest) -> HttpResponseBase:
    filters = Filters(request)
    rows = filters.apply(Insight.objects.all())
    sizes = dict(rows.values_list("comments").annotate(Count("pk")))
    charts, picked = _charts(rows, sizes)
    if "csv" in request.GET:
        return chart_download(charts, request.GET["csv"])
    comments = sum(size * articles for size, articles in sizes.items())
    if is_exact := comments <= COUNTED_EXACTLY:
        theirs = Comment.objects.filter(article__in=rows.values("pk"), status=Status.VISIBLE)
        commenters = theirs.exclude(author="").values("author").distinct().count()
    else:
        commenters = people_in(filters.apply(Crowd.objects.values_list("registers", flat=True)))
    context = {
        "filters": filters,
        "charts": charts,
        "articles": sum(sizes.values()),
        "comments": comments,
        "commenters": commenters if is_exact else round(commenters, 3 - len(str(commenters))),
        "is_exact": is_exact,
        "picked": picked,
        "uncounted": rows.filter(is_stale=True).count(),
    }
    return render(request, "picks/insights.html", context)


def _charts(
    rows: QuerySet[Insight], sizes: dict[int, int]
) -> tuple[list[BarChart], dict[str, int]]:
    picked = rows.exclude(comments_after=None)
    sums = picked.aggregate(
        articles=Count("pk"),
        stand_ins=Count("pk", filter=Q(has_stand_in_time=True)),
        **{
            f"{name}_": Sum(name, default=0)
            for name in ("comments", "replies", "comments_after", "replies_after", *AFTER)
        },
    )
    after = dict(picked.values_list("comments_after").annotate(Count("pk")))
    waits = dict(picked.exclude(wait_band=None).values_list("wait_band").annotate(Count("pk")))
    top_level_after = sums["comments_after_"] - sums["replies_after_"]
    kinds = {
        "Comments before": sums["comments_"] - sums["replies_"] - top_level_after,
        "Comments after": top_level_after,
        "Replies before": sums["replies_"] - sums["replies_after_"],
        "Replies after": sums["replies_after_"],
    }
    durations = DURATIONS.values()
    return [
        _histogram("Comments per article", sizes, BY_MAGNITUDE, "3.1"),
        _histogram("Comments per article, in twenties", sizes, BY_TWENTIES, "3.3"),
        _histogram("Comments after the last pick", after, BY_MAGNITUDE, "3.4"),
        _chart("Comments and replies around the last pick", "Kind", "Number", kinds.items(), "3.5"),
        _chart(
            "Activity after the last pick",
            "Time since",
            "Comments",
            zip(durations, (sums[f"{name}_"] for name in AFTER), strict=True),
            "3.6",
        ),
        _chart(
            "From publication to the last pick",
            "Time",
            "Articles",
            ((name, waits.get(band, 0)) for band, name in enumerate(durations)),
            "3.7",
        ),
    ], sums


def _histogram(
    title: str, articles_by_size: Mapping[int, int], scale: Mapping[int, str], figure: str
) -> BarChart:
    in_band: Counter[int] = Counter()
    for size, articles in articles_by_size.items():
        in_band[band_of(size, scale)] += articles
    counts = ((name, in_band[band]) for band, name in enumerate(scale.values()))
    return _chart(title, "Comments", "Articles", counts, figure)


def _chart(
    title: str, by: str, of: str, counts: Iterable[tuple[str, int]], figure: str
) -> BarChart:
    bars = [Bar(label, count) for label, count in counts]
    note = f"{of}, by {by.lower()}. After the thesis’s figure {figure}."
    return BarChart(title, by, of, bars if any(bar.value for bar in bars) else [], note)
