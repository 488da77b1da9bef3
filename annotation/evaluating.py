"""Runs rankers on a test set, as a job."""

import numpy as np
from django.db import transaction
from django.utils import timezone

from annotation.models import Evaluation, TestSet
from annotation.sets.exchange import threads_of
from core.errors import UserError
from core.jobs.kinds import job
from crawling.threads import INFORMATIVE_FROM
from ranking.assessment import language_notes
from ranking.evaluation.comparison import flattery_notes, trials_on
from ranking.evaluation.report import BASELINE, as_record, results_of
from ranking.evaluation.truth import Truth
from ranking.installed import live_toolkit
from ranking.intruders import Intruders
from ranking.rankers.registry import RANKERS
from ranking.reading import Reading, read_together

TOP_SHOWN = 5


@transaction.atomic
def start_evaluation(test_set: TestSet, rankers: list[str]) -> Evaluation:
    evaluation = test_set.evaluations.create(rankers=rankers)
    evaluate_set.mark_due([evaluation.pk])
    return evaluation


@job(queue="training")
def evaluate_set(evaluation_id: int) -> None:
    this = Evaluation.objects.filter(pk=evaluation_id, finished_at=None)
    if (evaluation := this.first()) is None:
        return
    toolkit, notes = live_toolkit(), []
    copies = list(threads_of(evaluation.test_set))
    languages = {article.language for article, _, _ in copies}
    language = languages.pop() if len(languages) == 1 else ""
    readings = read_together((thread for _, thread, _ in copies), toolkit, language)
    names = []
    for name in evaluation.rankers:
        if failure := _failure_of(name, readings):
            notes.append(f"{name} was left out. {failure}")
        else:
            names.append(name)
    truth, intruders = Truth("label", INFORMATIVE_FROM, np.nan), Intruders(readings)
    trials, tops = [], {}
    for (article, _, item_ids), reading in zip(copies, readings, strict=True):
        trials.append(trials_on(reading, [*names, BASELINE], truth, intruders))
        ties = np.random.default_rng(0).random(len(item_ids))
        tops[article.pk] = {
            name: [item_ids[at] for at in np.lexsort((ties, -trials[-1][name].scores))[:TOP_SHOWN]]
            for name in names
        }
        this.update(progress=len(trials) / len(readings))
    baseline = [trial[BASELINE].tally for trial in trials]
    if not any("auc" in tally for tally in baseline):
        notes.append("No article has both informative comments and others among those labelled.")
    if evaluation.test_set.state != TestSet.State.FROZEN:
        notes.append("The set was still open, so these figures are from the labels given so far.")
    this.update(
        finished_at=timezone.now(),
        notes=[*notes, *language_notes(readings), *flattery_notes(readings, names, toolkit)],
        results=[as_record(n, results_of([t[n].tally for t in trials], baseline)) for n in names],
        tops=tops,
    )


def _failure_of(name: str, readings: list[Reading]) -> str:
    """Tries the ranker on one thread, so that one whose model is missing costs only itself."""
    try:
        for reading in [reading for reading in readings if reading.uses_encoder][:1] or readings[
            :1
        ]:
            RANKERS[name](reading)
    except UserError as error:
        return str(error)
    return ""
