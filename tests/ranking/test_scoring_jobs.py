from datetime import timedelta

import pytest
from django.utils import timezone

from core.jobs import scheduler
from core.jobs.runner import run_job
from core.models import Job
from crawling.store import store_thread
from ranking.assessment import assess
from ranking.blend.model import Blend
from ranking.encoder import base
from ranking.jobs import refresh_scores
from ranking.models import Score, Scoring, TermCount, Vector
from ranking.rankers.registry import RANKERS
from ranking.reading import read_together
from tests.support.threads import URL, plus, reading_of, run_due_jobs, thread

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("encoder")]

PASTED = "The library hours were cut in spring, and the evening classes had to move to the school."


def score(source, *threads):
    for one_thread in threads:
        store_thread(one_thread, source)
        run_due_jobs()


def test_the_job_stores_what_the_command_line_would_print(source, sample, toolkit):
    score(source, sample[0])
    expected = assess(reading_of(sample[0], toolkit), RANKERS["blend"])
    rows = list(Score.objects.order_by("pk"))
    assert [row.value for row in rows] == pytest.approx(expected.scores.values)
    assert [rows[at].position for at in expected.shortlist] == [1, 2, 3, 4, 5]
    assert not Job.objects.exists()


def test_a_new_comment_costs_one_encoding(source, sample, encoder, monkeypatch):
    score(source, sample[0])
    before, encode, encoded = Vector.objects.count(), encoder.encode, []
    monkeypatch.setattr(encoder, "encode", lambda texts: encoded.extend(texts) or encode(texts))
    score(source, plus(sample[0], "One more."))
    assert encoded == ["One more."]
    assert Vector.objects.count() == before + 1
    assert Score.objects.count() == len(sample[0].comments) + 1


def test_corpus_counts_follow_edits_and_never_count_twice(source, toolkit):
    final = [thread("Ferry boats", title="Ferry"), thread("Boats", url=f"{URL}2")]
    score(source, thread("Ferry fares", title="Ferry"), *final)
    stored = dict(TermCount.objects.filter(occurrences__gt=0).values_list("term", "occurrences"))
    assert stored == {"": 4, "ferri": 2, "boat": 2}
    assert read_together(final, toolkit)[0].corpus.term_probabilities(["boat"]) == {"boat": 0.5}


def test_the_first_copy_is_flagged_when_a_second_turns_up(source):
    score(source, thread(PASTED))
    assert Score.objects.get().warnings == []
    score(source, thread(PASTED, url=f"{URL}2"))
    assert [row.pasted for row in Score.objects.all()] == [True, True]


def test_a_new_model_or_ranker_rescores_every_thread(source, sample, models_folder, settings):
    score(source, sample[0])
    model = Blend.load(None)
    model.full.floor = 99
    model.save(models_folder)
    refresh_scores.mark_due()
    run_due_jobs()
    assert not Score.objects.exclude(position=None).exists()

    settings.IICON_RANKER = "votes"
    refresh_scores.mark_due()
    run_due_jobs()
    assert Score.objects.get(position=1).value == max(c.up - c.down for c in sample[0].comments)


def test_threads_ranked_without_the_encoder_are_ranked_again_once_it_arrives(
    source, sample, settings, tmp_path, monkeypatch
):
    attempts = []

    def fail(folder):
        attempts.append(folder)
        raise base.EncoderUnavailable("No network.")

    filled, settings.IICON_CACHE = settings.IICON_CACHE, tmp_path / "empty"
    monkeypatch.setattr(base, "_download_and_compile", fail)
    score(source, *sample[:2])
    assert len(attempts) == 1
    assert all("ranked without it" in scoring.note for scoring in Scoring.objects.all())
    assert Score.objects.filter(position=5).count() == 2

    settings.IICON_CACHE = filled
    Job.objects.update(due_at=timezone.now() - timedelta(seconds=1))
    run_due_jobs()
    assert [scoring.note for scoring in Scoring.objects.all()] == ["", ""]


def test_a_long_thread_makes_way_for_a_fresh_one_and_is_not_encoded_twice(source, monkeypatch):
    monkeypatch.setattr("ranking.jobs.TURN_SECONDS", 0)
    long = store_thread(thread(*(f"Remark {n}." for n in range(100))), source).article
    store_thread(thread("Fresh.", url="https://news.example/fresh"), source)
    scheduler.tick()
    run_job.call(Job.objects.get(kind="score_thread", target=long.pk).pk)
    first_vectors = set(Vector.objects.values_list("pk", flat=True))
    assert (len(first_vectors), long.scores.count()) == (64, 0)
    run_due_jobs()
    assert long.scores.count() == 100
    assert first_vectors < set(Vector.objects.values_list("pk", flat=True))
