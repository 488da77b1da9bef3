"""Models trained here. They are kept in the database, so that every machine has the same ones."""

from uuid import uuid4

from django.db import models
from django.utils.timezone import now


class TrainedModel(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        TRAINING = "training"
        READY = "ready"
        FAILED = "failed"
        DISCARDED = "discarded"

    uuid = models.UUIDField(default=uuid4, unique=True)
    kind = models.CharField(max_length=12, help_text="blend, screening, clm or related.")
    created_at = models.DateTimeField(default=now)
    asked_by = models.CharField(max_length=150)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    progress = models.FloatField(default=0)
    note = models.TextField(blank=True, help_text="The step it is at, or why it failed.")
    comparison = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"


class ModelPart(models.Model):
    """A piece of a zip file."""

    model = models.ForeignKey(TrainedModel, models.CASCADE, related_name="parts")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"part of model {self.model_id}"


class Lineup(models.Model):
    """The models in use. Each change is a new row, and the last one not rolled back holds."""

    models_by_kind = models.JSONField(
        default=dict, help_text="UUIDs. A kind left out is as shipped."
    )
    ranker = models.CharField(max_length=20, blank=True, help_text="If blank, IICON_RANKER.")
    reason = models.CharField(max_length=300)
    made_at = models.DateTimeField(default=now)
    is_rolled_back = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.reason
