"""How the suggestions are faring."""

from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from statistics import median

from django.db.models import Count, Min, Q

from core.charts import Bar, BarChart
from picks.insights.bands import DURATIONS, band_of
from picks.models import Verdict
from picks.models.decision import DecisionQuerySet

RANKS = {1: "1", 2: "2", 3: "3", 4: "4", 5: "5", 10: "6 to 10", 10**6: "11 and on"}


def report_on(decisions: DecisionQuerySet) -> tuple[dict[str, object], list[BarChart]]:
    """Headline figures and charts. Decisions that were undone or put off do not count."""
    judged = decisions.standing().exclude(verdict=Verdict.LATER)
    rows = judged.values_list("model", "position").annotate(
        all=Count("pk"), approved=Count("pk", filter=Q(verdict=Verdict.APPROVED))
    )
    suggested = sorted((row for row in rows if row[1]), key=lambda row: row[1])
    by_rank = ((_band(position), n, accepted) for _, position, n, accepted in suggested)
    firsts = judged.filter(verdict=Verdict.APPROVED).values_list("article", "article__story__dated")
    waits = [max(timedelta(), at - dated) for _, dated, at in firsts.annotate(Min("decided_at"))]
    in_band = Counter(band_of(wait.total_seconds(), DURATIONS) for wait in waits)
    decided, accepted = (sum(row[at] for row in suggested) for at in (2, 3))
    figures = {
        "decided": decided,
        "accepted": f"{accepted / decided:.0%}" if decided else None,
        "by_hand": sum(row[3] for row in rows if not row[1]),
        "median_wait": _in_words(median(w.total_seconds() for w in waits)) if waits else None,
    }
    return figures, [
        _shares("Accepted, by rank", "Rank", by_rank),
        _shares("Accepted, by model", "Model", ((row[0], *row[2:]) for row in suggested)),
        BarChart(
            "Time from article to first pick",
            "Time",
            "Articles",
            [Bar(name, in_band[at]) for at, name in enumerate(DURATIONS.values())] if waits else [],
            note="From publication or, where that is unknown, from when the article was stored.",
        ),
    ]


def _band(position: int | None) -> str:
    return next(name for last, name in RANKS.items() if (position or 0) <= last)


def _shares(title: str, label_name: str, rows: Iterable[tuple[str, int, int]]) -> BarChart:
    decided: Counter[str] = Counter()
    approved: Counter[str] = Counter()
    for label, all_, accepted in rows:
        decided[label] += all_
        approved[label] += accepted
    bars = [
        Bar(key, approved[key] / n, f"{approved[key]:,} of {n:,}") for key, n in decided.items()
    ]
    return BarChart(title, label_name, "Share accepted", bars, number_format=".0%", most=1)


def _in_words(seconds: float) -> str:
    if seconds < 5400:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} hours" if seconds < 172_800 else f"{seconds / 86_400:.0f} days"
