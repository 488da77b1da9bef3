from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation.access import for_admins
from annotation.models import Schedule
from annotation.retraining import jobs
from core.models import Job
from picks.models import Decision, Verdict
from ranking import lineups
from ranking.evaluation.contest import LEAST_ARTICLES
from ranking.jobs import score_thread
from ranking.models import TrainedModel

INTERVALS = {0: "Only when asked", 1: "Every day", 7: "Every week", 30: "Every 30 days"}
MODELS_SHOWN = 20


@require_safe
@for_admins
def models_page(request: HttpRequest) -> HttpResponse:
    lineup, ranker = lineups.current(), lineups.live_ranker()
    models = list(TrainedModel.objects.order_by("-pk")[:MODELS_SHOWN])
    unfinished = [model.pk for model in models if model.state in jobs.UNFINISHED]
    schedules = {schedule.kind: schedule for schedule in Schedule.objects.all()}
    context = {
        "lineup": lineup,
        "ranker": ranker,
        "live": TrainedModel.objects.filter(uuid=lineup.models_by_kind.get(ranker)).first(),
        "rows": [(model, str(model.uuid) in lineup.models_by_kind.values()) for model in models],
        "set_aside": [pk for pk in unfinished if jobs.retrain.is_set_aside(pk)],
        "lacks_a_worker": any(map(jobs.retrain.lacks_a_worker, unfinished)),
        "is_training": bool(unfinished),
        "to_rescore": Job.objects.filter(kind=score_thread.name).count(),
        "kinds": [(kind, schedules.get(kind)) for kind in jobs.KINDS],
        "intervals": INTERVALS.items(),
        "decisions": Decision.objects.standing().exclude(verdict=Verdict.LATER).count(),
        "least_articles": LEAST_ARTICLES,
    }
    return render(request, "annotation/models.html", context)


@require_POST
@for_admins
def train(request: HttpRequest) -> HttpResponse:
    jobs.start_training(_kind(request), request.user.get_username())
    return redirect("models")


@require_POST
@for_admins
def schedule(request: HttpRequest) -> HttpResponse:
    if request.POST.get("days") not in [str(days) for days in INTERVALS]:
        raise BadRequest("Unknown interval.")
    jobs.set_schedule(_kind(request), int(request.POST["days"]))
    return redirect("models")


@require_POST
@for_admins
def make_live(request: HttpRequest, model_id: int) -> HttpResponse:
    model = get_object_or_404(TrainedModel, pk=model_id, state=TrainedModel.State.READY)
    reason = f"{request.user} put {model} in use."
    lineups.put_in_use(model, reason, as_live_ranker=model.kind in jobs.RANKING_KINDS)
    return redirect("models")


@require_POST
@for_admins
def roll_back(request: HttpRequest, lineup_id: int) -> HttpResponse:
    lineups.roll_back(lineup_id)
    return redirect("models")


@require_POST
@for_admins
def use_shipped(request: HttpRequest) -> HttpResponse:
    lineups.go_back_to_shipped(f"{request.user} went back to the shipped models.")
    return redirect("models")


def _kind(request: HttpRequest) -> str:
    if request.POST.get("kind") not in jobs.KINDS:
        raise BadRequest("Unknown kind of model.")
    return request.POST["kind"]
