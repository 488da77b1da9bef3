"""Trains a model, sets it against the one in use, and lets it go live if it wins."""

import shutil
from collections.abc import Callable
from dataclasses import asdict, replace
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from annotation.models import Schedule
from annotation.retraining.material import state_of_judgments, stored_sources
from core.errors import UserError
from core.jobs.kinds import job
from core.models import Installation
from ranking import lineups
from ranking.blend.fitting import fit_blend
from ranking.clm.recipe import Recipe
from ranking.encoder.with_torch import require_torch
from ranking.evaluation.comparison import training_articles
from ranking.evaluation.contest import Contest, contest
from ranking.installed import live_model_name, live_toolkit
from ranking.models import TrainedModel
from ranking.rankers.registry import RANKERS
from ranking.reading import Sources, all_readings
from ranking.splits import is_held_out

RANKING_KINDS = ("blend", "clm")
KINDS = (*RANKING_KINDS, "related")
UNFINISHED = (TrainedModel.State.WAITING, TrainedModel.State.TRAINING)
HELD_OUT = 0.2

Report = Callable[[float, str], None]


@transaction.atomic
def start_training(kind: str, asked_by: str) -> TrainedModel:
    """One at a time of each kind."""
    Installation.objects.select_for_update().first()
    model = TrainedModel.objects.filter(kind=kind, state__in=UNFINISHED).first()
    if model is None or retrain.is_set_aside(model.pk):
        model = model or TrainedModel.objects.create(kind=kind, asked_by=asked_by)
        retrain.mark_due([model.pk])
    return model


@transaction.atomic
def set_schedule(kind: str, every_days: int) -> None:
    Schedule.objects.filter(kind=kind).delete()
    if every_days:
        next_at = timezone.now() + timedelta(days=every_days)
        schedule = Schedule.objects.create(kind=kind, every_days=every_days, next_at=next_at)
        keep_schedule.mark_due([schedule.pk])


@job(queue="training")
def keep_schedule(schedule_id: int) -> datetime | None:
    schedule = Schedule.objects.filter(pk=schedule_id).first()
    if schedule and schedule.next_at <= timezone.now():
        with transaction.atomic():
            if (judgments := state_of_judgments()) != schedule.judgments:
                start_training(schedule.kind, "the schedule")
            schedule.next_at = timezone.now() + timedelta(days=schedule.every_days)
            Schedule.objects.filter(pk=schedule_id).update(
                next_at=schedule.next_at, judgments=judgments
            )
    return schedule.next_at if schedule else None


@job(queue="training")
def retrain(model_id: int) -> None:
    this = TrainedModel.objects.filter(pk=model_id)
    if (model := this.filter(state__in=UNFINISHED).first()) is None:
        return

    def report(progress: float, step: str) -> None:
        this.update(state=TrainedModel.State.TRAINING, progress=progress, note=step)

    # Named after the model, so that a CLM whose worker was killed resumes from its checkpoint.
    folder = settings.IICON_HOME / "training" / str(model.uuid)
    try:
        report(0.02, "Reading what has been judged")
        if model.kind in RANKING_KINDS:
            _finish(model, folder, *_train_and_compare(model, folder, report))
        else:
            from annotation.retraining.related import train_and_compare

            _finish(model, folder, train_and_compare(folder, HELD_OUT), "the model in use")
    except UserError as error:
        this.update(state=TrainedModel.State.FAILED, note=str(error))
    shutil.rmtree(folder, ignore_errors=True)


def _train_and_compare(model: TrainedModel, folder: Path, report: Report) -> tuple[Contest, str]:
    sources = stored_sources(live_toolkit(), model.kind)
    # The same articles are held out every time, so that the next contest is fair to this model.
    training = {
        name: [reading for reading in readings if not is_held_out(reading.key, HELD_OUT)]
        for name, readings in sources.items()
    }
    report(0.1, "Training")
    _train(model.kind, training, folder, report)

    report(0.9, "Comparing it with the model in use")
    toolkit, rival = live_toolkit(), lineups.live_ranker()
    known, own = training_articles(rival, toolkit), replace(toolkit, trained=folder, loaded={})
    unseen = [
        r
        for r in all_readings(sources)
        if is_held_out(r.key, HELD_OUT) and r.short_key not in known
    ]
    outcome = contest(
        unseen,
        lambda reading: RANKERS[model.kind](replace(reading, toolkit=own)),
        lambda reading: RANKERS[rival](replace(reading, toolkit=toolkit)),
    )
    return outcome, live_model_name(toolkit)


def _finish(model: TrainedModel, folder: Path, outcome: Contest, rival: str) -> None:
    model.comparison = asdict(outcome) | {"rival": rival}
    lineups.keep(model, folder)
    if outcome.is_won:
        lineups.put_in_use(
            model, f"{model} won its comparison.", as_live_ranker=model.kind in RANKING_KINDS
        )
    elif model.kind == "clm" != lineups.live_ranker():
        reason = f"{model} became the ranker clm, for evaluating and sorting."
        lineups.put_in_use(model, reason, as_live_ranker=False)


def _train(kind: str, sources: Sources, folder: Path, report: Report) -> None:
    if kind == "blend":
        fit_blend(sources).save(folder)
        return
    require_torch("Training CLM")
    from ranking.clm.run import train_clm

    def on_step(step: int, steps: int) -> None:
        report(0.1 + 0.75 * step / steps, f"Training, step {step:,} of {steps:,}")

    train_clm(sources, Recipe(held_out=0), folder, on_step)
