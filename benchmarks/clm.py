"""Trains CLM with all three strategies and without each, and prints the table in docs/clm.md.

Usage: python -m benchmarks.clm DATA_FOLDER
"""

import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import platformdirs

from crawling.formats.files import ThreadFiles
from ranking.arrays import Array
from ranking.clm.examples import STRATEGIES
from ranking.clm.recipe import Recipe
from ranking.clm.run import train_clm
from ranking.evaluation.estimates import estimate, paired_p_value
from ranking.evaluation.report import with_interval
from ranking.evaluation.tallies import tally_ranking
from ranking.evaluation.truth import Truth
from ranking.rankers import clm
from ranking.reading import read_together
from ranking.splits import is_held_out
from ranking.toolkit import Toolkit

SOURCES = ("nyt-2014", "nyt-2015", "globe", "yahoo")
# The recipe was chosen on the split of seed 0.
RECIPE = Recipe(held_out=0.3, seed=1)


def main(folder: Path) -> None:
    toolkit = Toolkit(cache=Path(platformdirs.user_cache_dir("iicon")))
    sources = {n: read_together(ThreadFiles([folder / f"{n}.jsonl"]), toolkit) for n in SOURCES}
    unseen = [r for r in sources["nyt-2014"] if is_held_out(r.key, RECIPE.held_out, RECIPE.seed)]

    def within_article() -> float:
        truth = Truth("pick", cut=0.5, unmarked=0)
        tallies = [tally_ranking(r.thread, clm.score(r).values, truth) for r in unseen]
        return float(np.mean([tally["auc"][0] for tally in tallies if "auc" in tally]))

    runs = {"All three strategies": tuple(STRATEGIES)} | {
        f"Without `{left_out}`": tuple(name for name in STRATEGIES if name != left_out)
        for left_out in STRATEGIES
    }
    print("| Training | Own-pick AUC | Gain | Reciprocal rank | Gain | AUC within an article |")
    print("|---|---|---|---|---|---|")
    untrained = within_article()
    for name, strategies in runs.items():
        with TemporaryDirectory() as scratch:
            toolkit.trained = Path(scratch)
            outcome = train_clm(sources, replace(RECIPE, strategies=strategies), toolkit.trained)
            if strategies == RECIPE.strategies:
                means = " | | ".join(f"{mean:.3f}" for mean in outcome.before.mean(axis=0))
                print(f"| None ({len(outcome.before)} articles) | {means} | | {untrained:.3f} |")
            cells = " | ".join(map(_with_gain, outcome.before.T, outcome.after.T))
            print(f"| {name} | {cells} | {within_article():.3f} |", flush=True)


def _with_gain(before: Array, after: Array) -> str:
    gain = with_interval(estimate(after - before, np.ones(len(after))))
    return f"{after.mean():.3f} | {gain}, p={paired_p_value(after - before):.3f}"


if __name__ == "__main__":
    main(Path(sys.argv[1]))
