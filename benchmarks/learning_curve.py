"""Replays a thread file as desk decisions: python -m benchmarks.learning_curve FILE.

A new installation starts with the ranker `longest`, which has nothing fitted. An editor approves
each suggestion that the source picked and dismisses the others, and `blend` is retrained as the
Models page does it. The figures come from other articles, which the installation never sees;
five such replays hold out a fifth each.
"""

import os
import sys
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import numpy as np
from django.core.management import call_command

from core.hashing import digest
from core.output import print_table
from crawling.addresses import article_key
from crawling.formats.files import ThreadFiles
from crawling.threads import Thread
from ranking.arrays import Array
from ranking.evaluation.contest import judged_auc
from ranking.evaluation.estimates import estimate
from ranking.evaluation.report import with_interval
from ranking.rankers.registry import RANKERS
from ranking.reading import read_together
from ranking.splits import fold_of

FOLDS, SEED = 5, 1
RETRAIN_AFTER = (25, 50, 100, 200, 400, 500)


@dataclass
class Stage:
    """What all the folds found after so many articles."""

    decisions: list[int] = field(default_factory=list)
    new: list[float] = field(default_factory=list)
    live: list[float] = field(default_factory=list)
    folds_live: int = 0


def replay(stream: list[Thread], tested: list[Thread], stages: dict[int, Stage]) -> None:
    from annotation.retraining.jobs import retrain, start_training
    from crawling.models import Source
    from picks.models import Decision
    from ranking import lineups
    from ranking.installed import live_toolkit

    readings, source = read_together(tested, live_toolkit()), Source.objects.create(name="replay")

    def aucs() -> list[float]:
        toolkit, ranker = live_toolkit(), RANKERS[lineups.live_ranker()]
        found = (judged_auc(replace(reading, toolkit=toolkit), ranker) for reading in readings)
        return [value for value in found if value is not None]

    stages[0].decisions.append(0)
    stages[0].live += aucs()
    for done, thread in enumerate(stream, start=1):
        _decide_on(thread, source)
        if done in RETRAIN_AFTER:
            model, stage = start_training("blend", "the replay"), stages[done]
            retrain.work(model.pk)
            model.refresh_from_db()
            stage.decisions.append(Decision.objects.count())
            stage.live += aucs()
            stage.folds_live += lineups.live_ranker() == "blend"
            if model.state == "ready":
                # In use only to be measured. The replay goes on with what the comparison chose.
                was = lineups.current().pk
                lineups.put_in_use(model, "", as_live_ranker=True)
                stage.new += aucs()
                if lineups.current().pk != was:
                    lineups.roll_back(lineups.current().pk)


def _row(articles: int, stage: Stage, start: list[float]) -> list[str]:
    def shown(values: Array) -> str:
        return with_interval(estimate(values, np.ones(len(values))))

    is_whole = len(stage.new) == len(start)
    new = (
        [shown(np.array(stage.new)), shown(np.subtract(stage.new, start))]
        if is_whole
        else ["-"] * 2
    )
    decisions = f"{np.mean(stage.decisions):,.0f}"
    return [str(articles), decisions, *new, str(stage.folds_live), shown(np.array(stage.live))]


def _decide_on(thread: Thread, source: object) -> None:
    from django.contrib.auth.models import User

    from crawling.store import store_thread
    from picks.decisions import Seen, decide
    from picks.models import Verdict
    from picks.stories import waiting_on
    from ranking.jobs import score_thread

    editor, picks = (
        User.objects.get_or_create(username="editor")[0],
        {c.id for c in thread.comments if c.pick},
    )
    blind = thread.with_comments(c.model_copy(update={"pick": None}) for c in thread.comments)
    article = store_thread(blind, source).article
    score_thread.work(article.pk)
    for comment in article.comments.filter(pk__in=waiting_on(article.pk).ids):
        verdict = Verdict.APPROVED if comment.key in picks else Verdict.DISMISSED
        decide(comment.pk, editor, verdict, Seen(digest(comment.text)))


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        for name in ("DATABASE_URL", "REDIS_URL", "RETHINKDB_URL"):
            os.environ.pop(name, None)
        os.environ |= {"IICON_HOME": home, "IICON_RANKER": "longest"}
        os.environ["DJANGO_SETTINGS_MODULE"] = "iicon_site.settings"
        django.setup()
        from core.installation import prepare

        threads = sorted(ThreadFiles([Path(sys.argv[1])]), key=lambda thread: str(thread.published))
        stages: dict[int, Stage] = defaultdict(Stage)
        prepare()
        for fold in range(FOLDS):
            call_command("flush", interactive=False)
            tested = [t for t in threads if fold_of(article_key(t.url), FOLDS, SEED) == fold]
            replay([thread for thread in threads if thread not in tested], tested, stages)
        header = ["articles", "decisions", "new model's AUC", "gain", "folds gone live", "live AUC"]
        print_table(header, [_row(n, stage, stages[0].live) for n, stage in stages.items()])
