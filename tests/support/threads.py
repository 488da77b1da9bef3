"""Small invented threads."""

from core.jobs import leases
from core.jobs.runner import run_job
from crawling.threads import Thread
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
