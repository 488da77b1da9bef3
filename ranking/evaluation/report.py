"""Shows rankers' results as tables or as JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

from core.output import counted, print_table
from ranking.evaluation.estimates import Estimate
from ranking.evaluation.tallies import KS, Result, Tally, summarise
from ranking.evaluation.truth import STRICTER_CUTS

BASELINE = "longest"
UNLABELLED = "Unlabelled comments in the top K"
BY_K = {
    "Precision": "precision_at_{k}",
    **{f"Precision, labels from {cut}": f"precision_at_{{k}}_cut_{cut}" for cut in STRICTER_CUTS},
    "Recall of picks": "pick_recall_at_{k}",
    "nDCG": "ndcg_at_{k}",
    UNLABELLED: "unlabelled_at_{k}",
}
METRICS = [
    "auc",
    "length_matched_accuracy",
    *(pattern.format(k=k) for pattern in BY_K.values() for k in KS),
    "intruders_in_top_5",
    "intruders_in_shortlist",
]

Results = Mapping[str, Result]


def results_of(tallies: Sequence[Tally], baselines: Sequence[Tally]) -> Results:
    found = {metric: summarise(tallies, baselines, metric) for metric in METRICS}
    return {metric: result for metric, result in found.items() if result}


def as_record(ranker: str, results: Results) -> dict[str, Any]:
    """The metrics at the top level, where scripts want them, and their uncertainty beneath."""
    details = {
        metric: {
            "articles": result.articles,
            "interval": result.estimate.interval,
            "over_longest": result.over_baseline and result.over_baseline.value,
            "over_longest_interval": result.over_baseline and result.over_baseline.interval,
            "p_value": result.p_value,
        }
        for metric, result in results.items()
    }
    values = {metric: result.estimate.value for metric, result in results.items()}
    return {"ranker": ranker, **values, "details": details}


def print_tables(by_ranker: Mapping[str, Results]) -> None:
    def table(title: str, columns: Mapping[str, str], *, compared: bool = False) -> None:
        shown = [r[m] for r in by_ranker.values() for m in columns.values() if m in r]
        if not shown or (title == UNLABELLED and not any(r.estimate.value for r in shown)):
            return
        print(f"{title} ({counted(shown[0].articles, 'article')})\n")
        header = [
            name for column in columns for name in [column, f"over {BASELINE}"][: 1 + compared]
        ]
        rows = (
            [ranker, *(cell for m in columns.values() for cell in _cells(r.get(m))[: 1 + compared])]
            for ranker, r in by_ranker.items()
        )
        print_table(["ranker", *header], rows)
        print()

    table("Ranking", {"AUC": "auc", "length-matched": "length_matched_accuracy"}, compared=True)
    for title, pattern in BY_K.items():
        table(title, {f"at {k}": pattern.format(k=k) for k in KS})
    table("Intruders", {"in top 5": "intruders_in_top_5", "in shortlist": "intruders_in_shortlist"})
    print("Brackets hold 95% intervals, by bootstrap over articles.")


def with_interval(estimate: Estimate) -> str:
    interval = " [{:.3f}, {:.3f}]".format(*estimate.interval) if estimate.interval else ""
    return f"{estimate.value:.3f}{interval}"


def _cells(result: Result | None) -> list[str]:
    if result is None:
        return ["-", "-"]
    gain = f"{result.over_baseline.value:+.3f}" if result.over_baseline else "-"
    if result.p_value is not None:
        gain += " (p<0.001)" if result.p_value < 0.001 else f" (p={result.p_value:.3f})"
    return [with_interval(result.estimate), gain]
