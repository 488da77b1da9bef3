from django.db import models
from django.utils.timezone import now

from crawling.models.source import Source


class Upload(models.Model):
    """Files sent through the browser, and what importing them gave."""

    class State(models.TextChoices):
        WAITING = "waiting", "Importing"
        ASKING = "asking", "Needs an answer"
        DONE = "done", "Imported"
        FAILED = "failed", "Not imported"

    names = models.JSONField()
    source = models.ForeignKey(Source, models.CASCADE, null=True, help_text="Null: by site.")
    ours = models.BooleanField()
    created_at = models.DateTimeField(default=now)
    state = models.CharField(max_length=8, choices=State, default=State.WAITING)
    question = models.JSONField(null=True, help_text="What is unclear about a table.")
    columns = models.JSONField(default=dict, help_text="The answer: a header for each field.")
    date_order = models.CharField(max_length=12, blank=True)
    totals = models.JSONField(default=dict)
    messages = models.JSONField(default=list)

    def __str__(self) -> str:
        return ", ".join(self.names)


class UploadPart(models.Model):
    """In the database, so that a worker on any machine can read it. It goes once imported."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="parts")
    file = models.PositiveSmallIntegerField(help_text="Its index in the upload's names.")
    encrypted = models.TextField(help_text="Exports hold e-mail and IP addresses.")

    def __str__(self) -> str:
        return f"part of upload {self.upload_id}"
