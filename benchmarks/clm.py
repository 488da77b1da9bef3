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
from ranking.clm.checking import own_pick_measures
from ranking.clm.examples import STRATEGIES
from ranking.clm.network import BiEncoder
from ranking.clm.recipe import Recipe
from ranking.clm.run import train_clm
from ranking.evaluation.estimates import estimate, paired_p_value
from ranking.evaluation.report import with_interval
from ranking.evaluation.tallies import tally_ranking
from ranking.evaluation.truth import Truth
from ranking.rankers import clm
from ranking.reading import Reading, read_together
from ranking.splits import is_held_out
from ranking.toolkit import Toolkit

SOURCES = ("nyt-2014", "nyt-2015", "globe", "yahoo")
# The recipe was chosen on the splits of seeds 0 and 1.
RECIPE = Recipe(held_out=0.3, seed=2)
PRETRAINED_WIDTH = 384


def main(folder: Path) -> None:
    toolkit = Toolkit(cache=Path(platformdirs.user_cache_dir("iicon")))
    sources = {n: read_together(ThreadFiles([folder / f"{n}.jsonl"]), toolkit) for n in SOURCES}
    unseen = [r for r in sources["nyt-2014"] if _is_unseen(r)]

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
    # An untrained projection at full width only rotates, so this is the pretrained encoder itself.
    pretrained = BiEncoder(RECIPE.base, PRETRAINED_WIDTH, RECIPE.max_tokens)
    pretrained.start_from(unseen[0].texts)
    everything_unseen = [r for rs in sources.values() for r in rs if _is_unseen(r)]
    means = own_pick_measures(pretrained, everything_unseen).mean(axis=0)
    print(f"| Pretrained, 384 wide | {_plain(means)} | {within_article():.3f} |")
    for name, strategies in runs.items():
        with TemporaryDirectory() as scratch:
            toolkit.trained = Path(scratch)
            outcome = train_clm(sources, replace(RECIPE, strategies=strategies), toolkit.trained)
            if strategies == RECIPE.strategies:
                start = _plain(outcome.before.mean(axis=0))
                print(f"| The untrained start, on {len(outcome.before)} articles | {start} | |")
            cells = " | ".join(map(_with_gain, outcome.before.T, outcome.after.T))
            print(f"| {name} | {cells} | {within_article():.3f} |", flush=True)


def _is_unseen(reading: Reading) -> bool:
    return is_held_out(reading.key, RECIPE.held_out, RECIPE.seed)


def _plain(means: Array) -> str:
    return " | ".join(f"{mean:.3f} |" for mean in means)


def _with_gain(before: Array, after: Array) -> str:
    gain = with_interval(estimate(after - before, np.ones(len(after))))
    return f"{after.mean():.3f} | {gain}, p={paired_p_value(after - before):.3f}"


if __name__ == "__main__":
    main(Path(sys.argv[1]))
