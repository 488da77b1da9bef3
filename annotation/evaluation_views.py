from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from annotation.access import for_admins
from annotation.agreement import final_label, labels_by_item
from annotation.evaluating import evaluate_set, start_evaluation
from annotation.models import Evaluation, TestSet
from annotation.sets.forms import EvaluationForm
from core.charts import Bar, BarChart, chart_download
from crawling.sources.views import form_page
from ranking.evaluation.tallies import KS
from ranking.evaluation.truth import STRICTER_CUTS

ARTICLES_COMPARED = 10


def _at_each_k(pattern: str) -> dict[str, str]:
    return {f"At {k}": pattern.format(k=k) for k in KS}


TABLES = {
    "Precision, counting labels from 3 (table 5.1)": _at_each_k("precision_at_{k}"),
    "Recall of editors’ picks (table 5.2)": _at_each_k("pick_recall_at_{k}"),
    **{
        f"Precision, counting labels from {cut} (table 5.3)": _at_each_k(
            f"precision_at_{{k}}_cut_{cut}"
        )
        for cut in STRICTER_CUTS
    },
    "Order within an article": {"AUC": "auc", "Length-matched": "length_matched_accuracy"},
    "nDCG": _at_each_k("ndcg_at_{k}"),
    "Unlabelled comments in the top K, an article": _at_each_k("unlabelled_at_{k}"),
    "Comments planted from other articles": {
        "In the top 5": "intruders_in_top_5",
        "In the shortlist": "intruders_in_shortlist",
    },
}
COMPARED = ("auc", "length_matched_accuracy")


@form_page
@for_admins
def evaluations(request: HttpRequest, set_id: int) -> HttpResponse:
    test_set = get_object_or_404(TestSet, pk=set_id)
    form = EvaluationForm(request.POST or None, label_suffix="")
    if form.is_valid():
        return redirect("evaluation", start_evaluation(test_set, form.cleaned_data["rankers"]).pk)
    earlier = test_set.evaluations.defer("results", "tops").order_by("-pk")
    context = {"set": test_set, "form": form, "evaluations": earlier}
    return render(request, "annotation/evaluations.html", context)


@require_safe
@for_admins
def evaluation_page(request: HttpRequest, evaluation_id: int) -> HttpResponseBase:
    evaluation = get_object_or_404(Evaluation, pk=evaluation_id)
    charts = [
        _chart(evaluation, "Precision at 5", "precision_at_5"),
        _chart(evaluation, "AUC", "auc"),
    ]
    if "csv" in request.GET:
        return chart_download(charts, request.GET["csv"])
    context = {
        "set": evaluation.test_set,
        "evaluation": evaluation,
        "charts": charts,
        "tables": list(_tables(evaluation.results)),
        "is_set_aside": evaluate_set.is_set_aside(evaluation.pk),
        "lacks_a_worker": evaluate_set.lacks_a_worker(evaluation.pk),
    }
    return render(request, "annotation/evaluation.html", context)


@require_safe
@for_admins
def side_by_side(request: HttpRequest, evaluation_id: int) -> HttpResponse:
    """The articles on which two rankers' top fives have least in common."""
    evaluation = get_object_or_404(Evaluation, pk=evaluation_id)
    names = [result["ranker"] for result in evaluation.results] or [""]
    pair = [
        request.GET[side] if request.GET.get(side) in names else usual
        for side, usual in (("left", names[0]), ("right", names[-1]))
    ]
    tops = {int(pk): [top.get(name, []) for name in pair] for pk, top in evaluation.tops.items()}
    apart = sorted(tops, key=lambda pk: -len(set(tops[pk][0]) ^ set(tops[pk][1])))[
        :ARTICLES_COMPARED
    ]
    test_set = evaluation.test_set
    items = test_set.items.in_bulk({pk for one in apart for top in tops[one] for pk in top})
    articles, by_item = test_set.articles.defer("text").in_bulk(apart), labels_by_item(test_set)

    def only_in(top: list[int], other: list[int]) -> list[tuple[int, str, int | None]]:
        return [
            (rank, items[pk].text, final_label(items[pk].answer, by_item[pk]))
            for rank, pk in enumerate(top, start=1)
            if pk not in other
        ]

    rows = [
        (articles[pk], [(pair[0], only_in(*tops[pk])), (pair[1], only_in(*tops[pk][::-1]))])
        for pk in apart
        if set(tops[pk][0]) != set(tops[pk][1])
    ]
    context = {
        "set": test_set,
        "evaluation": evaluation,
        "names": names,
        "pair": pair,
        "rows": rows,
    }
    return render(request, "annotation/side_by_side.html", context)


def _tables(results: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for title, columns in TABLES.items():
        first = next(iter(columns.values()))
        counts = [result["details"][first]["articles"] for result in results if first in result]
        best = {m: max((r[m] for r in results if m in r), default=None) for m in columns.values()}
        rows = [
            (result["ranker"], [_cell(result, metric, best[metric]) for metric in columns.values()])
            for result in results
        ]
        yield {
            "title": title,
            "columns": list(columns),
            "rows": rows,
            "articles": max(counts, default=0),
        }


def _cell(result: dict[str, Any], metric: str, best: float | None) -> dict[str, Any] | None:
    if metric not in result:
        return None
    is_merit = not metric.startswith(("unlabelled", "intruders"))
    return result["details"][metric] | {
        "value": result[metric],
        "is_best": is_merit and result[metric] == best,
        "is_compared": metric in COMPARED and result["ranker"] != "longest",
    }


def _chart(evaluation: Evaluation, title: str, metric: str) -> BarChart:
    bars = [
        Bar(result["ranker"], result[metric], interval=result["details"][metric]["interval"])
        for result in evaluation.results
        if metric in result
    ]
    bars.sort(key=lambda bar: -bar.value)
    return BarChart(title, "Ranker", title, bars, "Lines are 95% intervals.", ".2f", most=1)
