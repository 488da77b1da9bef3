"""Small invented threads."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from core.hashing import digest
from core.jobs import leases
from core.jobs.runner import run_job
from core.models import Job
from crawling.threads import Thread
from picks.decisions import Seen, decide
from picks.models import Verdict
from ranking.reading import read_together

URL = "https://news.example/story"


def thread(*comments, url=URL, **article):
    """Each comment is a text or a dict of fields. Ids default to 1, 2, 3..."""
    records = [
        {"id": str(number), "text": "Words.", **({"text": c} if isinstance(c, str) else c)}
        for number, c in enumerate(comments, start=1)
    ]
    return Thread.model_validate({"url": url, "comments": records, **article})


def plus(original, *comments):
    """The thread with more comments, whose ids are extra1, extra2..."""
    extra = thread(*comments).comments
    renamed = (comment.model_copy(update={"id": f"extra{comment.id}"}) for comment in extra)
    return original.with_comments([*original.comments, *renamed])


def reading_of(one_thread, toolkit, language=""):
    return read_together([one_thread], toolkit, language)[0]


def run_due_jobs():
    while due := list(leases.claimable().values_list("pk", flat=True)):
        for job_id in due:
            run_job.call(job_id)


def work():
    """Runs every job but scoring, until none is due soon."""
    jobs = Job.objects.exclude(kind__contains="score").order_by("due_at")
    while job := jobs.filter(due_at__lte=timezone.now() + timedelta(seconds=3)).first():
        run_job.call(job.pk)


def approve(comment, verdict=Verdict.APPROVED):
    comment.refresh_from_db()
    editor, _ = User.objects.get_or_create(username="ed")
    return decide(comment.pk, editor, verdict, Seen(digest(comment.text)))
