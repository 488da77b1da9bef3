from django.db import models
from django.utils.timezone import now


class Installation(models.Model):
    """A single row."""

    key_fingerprint = models.CharField(max_length=64, help_text="Ties the database to its key.")
    deliveries_paused = models.BooleanField(default=False)
    backed_up_at = models.DateTimeField(null=True)
    next_backup_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return "this installation"


class Job(models.Model):
    """Work that is due. The row is the truth, and goes when the work is done."""

    kind = models.CharField(max_length=40)
    target = models.BigIntegerField(help_text="The id of the row to work on.")
    request = models.UUIDField(help_text="Changes each time the work is asked for.")
    due_at = models.DateTimeField(null=True, help_text="Null once set aside.")
    is_backlog = models.BooleanField(default=False, help_text="Then fresh work goes first.")
    queued_at = models.DateTimeField(null=True)
    lease = models.UUIDField(null=True)
    leased_until = models.DateTimeField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "target"], name="one_job_a_target")]
        indexes = [
            models.Index(fields=["due_at"]),
            models.Index(fields=["due_at"], condition=models.Q(is_backlog=False), name="fresh"),
            models.Index(fields=["queued_at"]),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.target}"


class Process(models.Model):
    """A running worker or scheduler."""

    id = models.UUIDField(primary_key=True)
    roles = models.JSONField(help_text="Its queues, or that it is a scheduler.")
    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    started_at = models.DateTimeField(default=now)
    seen_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"process {self.pid} on {self.host}"
