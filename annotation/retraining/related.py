"""Retrains the model of related articles on the editors' marks."""

from pathlib import Path

from picks.related import marked_articles
from ranking.evaluation.contest import Contest, contest_of
from ranking.installed import live_toolkit
from ranking.related.collection import judged_pairs, pool_of
from ranking.related.evaluation import ndcgs_of
from ranking.related.model import Relatedness, fit_relatedness, usable_seeds
from ranking.related.selection import Selection
from ranking.splits import is_held_out


def train_and_compare(folder: Path, held_out: float) -> Contest:
    toolkit = live_toolkit()
    readings, marks = marked_articles(toolkit)
    judgments, pool = judged_pairs(readings, marks), pool_of(readings, Selection())
    seeds = usable_seeds(judgments)
    training = [seed for seed in seeds if not is_held_out(readings[seed].key, held_out)]
    new, current = fit_relatedness(pool, judgments, training), toolkit.coefficients(Relatedness)
    new.trained_on = sorted(readings[seed].short_key for seed in training)
    new.save(folder)
    known = {*new.trained_on, *current.trained_on}
    unseen = [seed for seed in seeds if readings[seed].short_key not in known]
    return contest_of(
        *(
            ndcgs_of({s: model.scores(pool, s) for s in unseen}, judgments, 5)
            for model in (new, current)
        )
    )
