"""Measures every ranker and the screening out of fold, and prints the tables in docs/quality.md.

Usage: make bench DATA=FOLDER
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import platformdirs

from core.output import tell
from crawling.formats.files import ThreadFiles
from ranking.assessment import assess
from ranking.blend.fitting import fit_blend
from ranking.blend.model import Blend
from ranking.evaluation.cross_validation import by_fold
from ranking.evaluation.estimates import estimate
from ranking.evaluation.metrics import auc
from ranking.evaluation.report import BASELINE, results_of, with_interval
from ranking.evaluation.tallies import INTRUDERS_A_THREAD, Tally, tally_intruders, tally_ranking
from ranking.evaluation.truth import Truth
from ranking.intruders import Intruders
from ranking.judgments import UNCIVIL_FROM
from ranking.rankers.registry import NEED_TORCH, RANKERS
from ranking.reading import Reading, Sources, read_together
from ranking.scores import Ranker
from ranking.screening import FLAGGED_FROM, Screening, screen
from ranking.screening.fitting import fit_heads
from ranking.screening.heads import Heads
from ranking.toolkit import Toolkit

TRUTHS = {"nyt-2014": "pick", "nyt-2015": "pick", "c3": "constructive"}
FULL_TEXT = ("nyt-2015", "globe", "yahoo")
BLEND_SETS = ("nyt-2014", "nyt-2015", "c3", "globe", "yahoo")
SCREENING_SETS = ("nyt-2014", "nyt-2015", "c3", "spam")
INTRUDER_DRAWS = 5


def fit_rankers(training: Sources) -> tuple[dict[str, Ranker], Heads]:
    sources = {name: training[name] for name in BLEND_SETS}
    blend = fit_blend(sources)
    fitted = {
        "blend": blend,
        "blend without DLM and CLM": fit_blend(sources, without=("dlm", "clm", "passage")),
        "blend without the encoder": Blend(full=None, plain=blend.plain, trained_on=[]),
    }
    others = {
        name: ranker for name, ranker in RANKERS.items() if name not in ("blend", *NEED_TORCH)
    }
    heads = fit_heads({name: training[name] for name in SCREENING_SETS})
    return {name: model.score for name, model in fitted.items()} | others, heads


def main(folder: Path) -> None:
    toolkit = Toolkit(cache=Path(platformdirs.user_cache_dir("iicon")))
    data = {
        name: read_together(ThreadFiles([folder / f"{name}.jsonl"]), toolkit)
        for name in dict.fromkeys(BLEND_SETS + SCREENING_SETS)
    }
    intruders = Intruders([*data["nyt-2014"], *data["nyt-2015"]])
    tallies: dict[str, dict[str, list[Tally]]] = defaultdict(lambda: defaultdict(list))
    screened: dict[str, list[tuple[Reading, Screening]]] = defaultdict(list)
    shortlists = []

    tell("Encoding, then fitting five folds.")
    for (rankers, heads), unseen in by_fold(data, fit_rankers):
        toolkit.loaded[Heads] = heads
        for name, field in TRUTHS.items():
            for reading in unseen[name]:
                screened[name].append((reading, screen(reading)))
                for ranker, score in rankers.items():
                    tally = tally_ranking(
                        reading.thread, score(reading).values, Truth(field, 0.5, 0)
                    )
                    tallies[ranker][name].append(tally)
        for reading in (reading for name in FULL_TEXT for reading in unseen[name]):
            shortlists.append(len(assess(reading, rankers["blend"]).shortlist))
            for ranker, tally in _intruder_tallies(reading, intruders, rankers).items():
                tallies[ranker]["intruders"].append(tally)
        tell("A fold is done.")

    _print_rankers(tallies)
    print(f"\nThe shortest shortlist on {len(shortlists)} full-text threads: {min(shortlists)}\n")
    _print_screening(screened, _spam_by_video(data, toolkit))


def _intruder_tallies(
    reading: Reading, intruders: Intruders, rankers: Mapping[str, Ranker]
) -> dict[str, Tally]:
    """Summed over several draws, so that the article stays the unit of the bootstrap."""
    draws = [intruders.added_to(reading, INTRUDERS_A_THREAD, n) for n in range(INTRUDER_DRAWS)]
    summed = {}
    for name, ranker in rankers.items():
        each = [tally_intruders(mixed, len(reading.texts), ranker) for mixed in draws]
        summed[name] = {m: tuple(np.sum([tally[m] for tally in each], axis=0)) for m in each[0]}
    return summed


def _spam_by_video(data: Sources, toolkit: Toolkit) -> list[tuple[Reading, Screening]]:
    results = []
    for video in data["spam"]:
        others = [other for other in data["spam"] if other is not video]
        toolkit.loaded[Heads] = fit_heads({n: data[n] for n in SCREENING_SETS} | {"spam": others})
        results.append((video, screen(video)))
    return results


def _print_rankers(tallies: Mapping[str, Mapping[str, Sequence[Tally]]]) -> None:
    results = {
        ranker: {name: results_of(each, tallies[BASELINE][name]) for name, each in sets.items()}
        for ranker, sets in tallies.items()
    }

    def table(columns: Mapping[str, Callable[[str], str]]) -> None:
        print(f"| Ranker | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
        for ranker in results:
            print(f"| {ranker} | {' | '.join(cell(ranker) for cell in columns.values())} |")
        print()

    def value(name: str, metric: str, ranker: str) -> str:
        return with_interval(results[ranker][name][metric].estimate)

    def gain(ranker: str) -> str:
        result = results[ranker]["nyt-2014"]["auc"]
        return f"{with_interval(result.over_baseline)}, p={result.p_value:.4f}"

    table(
        {
            "nyt-2014 AUC": partial(value, "nyt-2014", "auc"),
            "above `longest`": gain,
            "length-matched": partial(value, "nyt-2014", "length_matched_accuracy"),
        }
    )
    table(
        {
            "nyt-2015 AUC": partial(value, "nyt-2015", "auc"),
            "c3 AUC": partial(value, "c3", "auc"),
            "Intruders in top 5": partial(value, "intruders", "intruders_in_top_5"),
            "in shortlist": partial(value, "intruders", "intruders_in_shortlist"),
        }
    )


def _print_screening(
    screened: Mapping[str, Sequence[tuple[Reading, Screening]]],
    videos: Sequence[tuple[Reading, Screening]],
) -> None:
    def marks(reading: Reading, field: str) -> np.ndarray:
        return np.array([comment.field(field) for comment in reading.thread.comments])

    def share(pairs: Sequence[tuple[np.ndarray, np.ndarray]]) -> str:
        counts = np.array([(hit[of].sum(), of.sum()) for hit, of in pairs if of.any()], dtype=float)
        return with_interval(estimate(*counts.T))

    rude = [(s.uncivil, marks(r, "toxicity") >= UNCIVIL_FROM) for r, s in screened["c3"]]
    spam = [(s.spam, marks(r, "spam")) for r, s in videos]
    picks = [
        (s.flagged, marks(r, "pick")) for r, s in [*screened["nyt-2014"], *screened["nyt-2015"]]
    ]
    rng = np.random.default_rng(0)
    draws = [range(len(rude)), *(rng.integers(len(rude), size=len(rude)) for _ in range(500))]
    pooled, *resampled = (
        auc(*(np.concatenate([rude[at][side] for at in draw]) for side in (0, 1))) for draw in draws
    )
    by_video = [auc(scores, truth) for scores, truth in spam]
    rows = {
        "Incivility AUC": "{:.3f} [{:.3f}, {:.3f}]".format(
            pooled, *np.quantile(resampled, [0.025, 0.975])
        ),
        "Spam AUC": f"{np.mean(by_video):.3f} ({', '.join(f'{a:.3f}' for a in by_video)})",
        "Picks flagged": share(picks),
        "Spam caught": share([(s >= FLAGGED_FROM, bad) for s, bad in spam]),
        "Other video comments flagged as spam": share([(s >= FLAGGED_FROM, ~b) for s, b in spam]),
        "Uncivil comments caught": share([(s >= FLAGGED_FROM, bad) for s, bad in rude]),
        "Civil comments flagged as uncivil": share([(s >= FLAGGED_FROM, ~b) for s, b in rude]),
    }
    print("| Screening | Measured |\n|---|---|")
    for name, figure in rows.items():
        print(f"| {name} | {figure} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
