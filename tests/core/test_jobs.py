import time
from datetime import timedelta

import pytest
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from core.jobs import leases, runner, scheduler
from core.jobs.kinds import KINDS, JobKind, Postponed
from core.jobs.presence import SCHEDULER, alive, present
from core.models import Job

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def kind(monkeypatch):
    def register(work=lambda target: None):
        monkeypatch.setitem(KINDS, "chore", JobKind("chore", "scoring", work, due_at_start=False))
        return KINDS["chore"]

    return register


def run():
    runner.run_job.call(Job.objects.get().pk)


def long_ago():
    return timezone.now() - timedelta(hours=2)


def test_work_asked_for_twice_is_done_once(kind):
    done = []
    chore = kind(done.append)
    chore.mark_due([7])
    chore.mark_due([7])
    job_id = Job.objects.get().pk
    runner.run_job.call(job_id)
    runner.run_job.call(job_id)
    assert done == [7]
    assert not Job.objects.exists()


def test_work_asked_for_while_it_runs_stays_due(kind):
    chore = kind(lambda target: chore.mark_due([target]))
    chore.mark_due([7])
    run()
    assert leases.claimable().get().target == 7


def test_a_leased_job_is_claimed_again_only_when_the_lease_runs_out(kind):
    kind().mark_due([7])
    first = leases.claim(Job.objects.get().pk)
    assert leases.claim(first.pk) is None
    Job.objects.update(leased_until=long_ago())
    assert leases.claim(first.pk).lease != first.lease
    assert not leases.held(first).exists()


def test_slow_work_keeps_its_lease(kind, monkeypatch):
    monkeypatch.setattr(leases, "LEASE", timedelta(seconds=1.5))
    rivals = []

    def slow(target):
        time.sleep(2.2)
        rivals.append(leases.claim(Job.objects.get().pk))

    kind(slow).mark_due([7])
    run()
    assert rivals == [None]


def test_failing_work_is_retried_later_then_set_aside_until_asked_for_again(kind):
    chore = kind(lambda target: 1 / 0)
    chore.mark_due([7])
    run()
    assert Job.objects.get().due_at > timezone.now()
    for _ in range(runner.MAX_ATTEMPTS - 1):
        assert not chore.is_set_aside(7)
        Job.objects.update(due_at=long_ago())
        run()
    assert chore.is_set_aside(7)
    assert "ZeroDivisionError" in Job.objects.get().error
    chore.mark_due([7])
    assert leases.claimable().get().attempts == 0


def test_work_that_keeps_killing_its_worker_is_set_aside(kind):
    done = []
    chore = kind(done.append)
    chore.mark_due([7])
    for _ in range(runner.MAX_ATTEMPTS):
        leases.claim(Job.objects.get().pk)
        Job.objects.update(leased_until=long_ago())
    run()
    assert chore.is_set_aside(7)
    assert done == []


def test_postponing_is_no_failure(kind):
    def not_yet(target):
        raise Postponed("No network.", timedelta(minutes=5))

    chore = kind(not_yet)
    chore.mark_due()
    run()
    assert chore.is_postponed()
    assert Job.objects.get().attempts == 0


def test_the_tick_queues_a_job_once_and_again_if_the_queue_lost_it(kind):
    kind().mark_due([7])
    assert (scheduler.tick(), scheduler.tick()) == (1, 0)
    DBTaskResult.objects.all().delete()
    Job.objects.update(queued_at=long_ago())
    assert scheduler.tick() == 1
    assert DBTaskResult.objects.get().args_kwargs["args"] == [Job.objects.get().pk]


def test_a_fresh_job_overtakes_a_backlog(kind):
    chore = kind()
    chore.mark_due(range(100))
    chore.mark_due([500])
    assert scheduler.tick() == scheduler.QUEUE_DEPTH
    assert Job.objects.get(target=500).queued_at


def test_fresh_work_goes_to_the_front_of_a_queue_that_a_growing_backlog_has_filled(kind):
    chore = kind()
    chore.mark_due(range(100), backlog=True)
    scheduler.tick()
    chore.mark_due([500])
    chore.mark_due(range(100, 200), backlog=True)
    assert scheduler.tick() == 1
    first = DBTaskResult.objects.ready().first()
    assert first.args_kwargs["args"] == [Job.objects.get(target=500).pk]


def test_only_old_task_results_are_pruned(kind):
    chore = kind()
    chore.mark_due([1])
    scheduler.tick()
    DBTaskResult.objects.update(enqueued_at=long_ago())
    chore.mark_due([2])
    scheduler.tick()
    scheduler.prune_task_results()
    assert DBTaskResult.objects.get().args_kwargs["args"] == [Job.objects.get(target=2).pk]


def test_a_job_lacks_a_worker_until_one_and_a_scheduler_are_present(kind):
    chore = kind()
    chore.mark_due([7], delay=-timedelta(minutes=1))
    with present(["scoring"]):
        assert chore.lacks_a_worker(7)
        with present([SCHEDULER]):
            assert not chore.lacks_a_worker(7)
    assert not alive().exists()
