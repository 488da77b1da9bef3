import random
from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.models import Schedule
from annotation.retraining import jobs
from annotation.retraining.material import stored_sources
from core.models import Job
from crawling.store import store_thread
from ranking import lineups
from ranking.clm.recipe import Recipe
from ranking.installed import live_toolkit
from ranking.judgments import merits
from ranking.models import Scoring, TrainedModel
from ranking.reading import all_readings
from tests.support.site import WORDS
from tests.support.threads import URL, approve, run_due_jobs, thread, work

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("encoder")]


def verdicts():
    readings = all_readings(stored_sources(live_toolkit(), "blend"))
    pairs = (
        pair for r in readings for pair in zip(r.thread.comments, merits(r.thread), strict=True)
    )
    return {comment.text: merit.good for comment, merit in pairs if merit}


def test_a_comment_that_no_editor_saw_is_no_dismissal_even_once_our_pick_is_written_back(source):
    crawled = [{"text": text, "pick": False} for text in ("ours", "unseen")]
    approve(store_thread(thread(*crawled), source).article.comments.get(key="1"))
    store_thread(thread({"text": "ours", "pick": True}), source)
    times = [
        {"text": t, "pick": t == "theirs", "posted": f"2026-03-0{n}"}
        for n, t in enumerate(("passed over", "theirs", "too late"), 1)
    ]
    store_thread(thread(*times, url=f"{URL}-2"), source)
    assert verdicts() == {"ours": True, "theirs": True, "passed over": False}


def test_test_sets_stay_out_of_training_and_sets_for_training_go_in(make_set, annotators, source):
    tested = thread({"text": "tested", "pick": True})
    make_set(tested)
    for_training = make_set(tested, thread("taught", url=f"{URL}-2"), for_training="on")
    annotators[0].label_all(for_training, lambda _: 5)
    assert verdicts() == {"taught": True}


def judge_stories(source, count, is_good):
    """Each story has a question and a statement."""
    for n in range(count):
        words = random.Random(n)
        asked, said = (" ".join(words.choices(WORDS, k=k)).capitalize() for k in (20, 20))
        comments = [
            {"text": text, "label": 5 * is_good(text)} for text in (f"{asked}?", f"{said}.")
        ]
        store_thread(thread(*comments, url=f"{URL}-{n}", title="News"), source)
    Job.objects.all().delete()


def train(admin, kind="blend"):
    admin.post("/models/train/", {"kind": kind})
    work()
    return TrainedModel.objects.latest("pk")


def test_a_winner_goes_live_on_every_machine_and_can_be_rolled_back(
    admin, source, settings, tmp_path
):
    judge_stories(source, 90, lambda text: text.endswith("?"))
    store_thread(thread("One."), source)
    run_due_jobs()
    shipped = Scoring.objects.get().model
    model = train(admin)
    assert (model.comparison["is_won"], "Won" in admin.get("/models/").text) == (True, True)

    settings.IICON_MODELS = tmp_path / "another machine"
    run_due_jobs()
    assert Scoring.objects.get().model != shipped
    again = train(admin)
    assert (again.comparison["articles"], again.comparison["is_won"]) == (
        model.comparison["articles"],
        False,
    )

    for _ in range(2):
        admin.post(f"/models/lineups/{lineups.current().pk or 0}/roll-back/")
    run_due_jobs()
    assert Scoring.objects.get().model == shipped


def test_a_model_that_does_not_win_waits_for_an_admin(admin, source):
    judge_stories(source, 32, lambda text: text.endswith("."))
    model = train(admin)
    assert (model.state, lineups.current().models_by_kind) == ("ready", {})
    admin.post(f"/models/{model.pk}/live/")
    assert lineups.current().models_by_kind == {"blend": str(model.uuid)}


def test_too_little_to_learn_from_is_said_on_the_page(admin):
    assert train(admin).state == "failed"
    assert "needs at least 20 good comments" in admin.get("/models/").text


def test_a_schedule_trains_only_when_there_is_something_new(admin, source):
    admin.post("/models/schedule/", {"kind": "blend", "days": 7})
    counts = []
    for is_new in (True, False, True):
        if is_new:
            approve(
                store_thread(thread("a", url=f"{URL}{len(counts)}"), source).article.comments.get()
            )
        Schedule.objects.update(next_at=timezone.now())
        jobs.keep_schedule.mark_due([Schedule.objects.get().pk])
        work()
        counts.append(TrainedModel.objects.count())
    assert counts == [1, 1, 2]
    assert Job.objects.get(kind="keep_schedule").due_at > timezone.now() + timedelta(days=6)


def test_clm_is_trained_as_a_job_and_an_admin_can_make_it_the_live_ranker(
    admin, source, picked_sample, tiny_checkpoints, monkeypatch
):
    tiny = {"base": str(tiny_checkpoints / "BertModel"), "width": 16}
    monkeypatch.setattr(jobs, "Recipe", lambda **options: Recipe(**tiny, **options))
    for one in picked_sample[:6]:
        store_thread(one, source)
    model = train(admin, "clm")
    assert (model.state, lineups.live_ranker()) == ("ready", "blend")
    admin.post(f"/models/{model.pk}/live/")
    run_due_jobs()
    assert {name[:4] for name in Scoring.objects.values_list("model", flat=True)} == {"clm-"}
