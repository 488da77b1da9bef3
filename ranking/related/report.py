"""Shows the findings of `evaluation`."""

from dataclasses import asdict

from core.charts import LineChart
from core.output import counted, print_json, print_table
from ranking.evaluation.report import with_interval
from ranking.related.evaluation import KS, TOPS, Findings


def print_findings(findings: Findings, output_format: str) -> None:
    if output_format == "json":
        print_json(asdict(findings) | {"tops": TOPS})
        return
    print(f"Each feature alone, on {counted(findings.seeds, 'article')}\n")
    print_table(
        ["feature", "Kendall's tau"], ([n, with_interval(e)] for n, e in findings.taus.items())
    )
    print("\nnDCG, by five-fold cross-validation\n")
    rows = ([name, *map(with_interval, by_k.values())] for name, by_k in findings.ndcgs.items())
    print_table(["ranking", *(f"at {k}" for k in KS)], rows)
    for name, (gain, p_value) in findings.gains.items():
        print(f"At 5, the gain over {name} is {with_interval(gain)}, p = {p_value or 1:.4f}.")
    print("\nThe tau of comment-text, by how comments are selected\n")
    lines = findings.by_selection.items()
    print_table(
        ["selection", *(f"top {n}" for n in TOPS)],
        ([o, *(f"{t:.3f}" for t in ts)] for o, ts in lines),
    )


def selection_chart(findings: Findings) -> LineChart:
    labels = [str(top) for top in TOPS]
    return LineChart("Comments selected", "Kendall’s tau", labels, findings.by_selection)
