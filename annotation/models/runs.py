from django.db import models
from django.utils.timezone import now

from annotation.models.sets import TestSet


class Evaluation(models.Model):
    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="evaluations")
    rankers = models.JSONField()
    created_at = models.DateTimeField(default=now)
    finished_at = models.DateTimeField(null=True)
    progress = models.FloatField(default=0)
    notes = models.JSONField(default=list)
    results = models.JSONField(default=list, help_text="As `evaluate --format json` gives them.")
    tops = models.JSONField(default=dict, help_text="Item ids, by article id and ranker.")

    def __str__(self) -> str:
        return f"evaluation {self.pk}"


class Schedule(models.Model):
    kind = models.CharField(max_length=12, unique=True)
    every_days = models.PositiveSmallIntegerField()
    next_at = models.DateTimeField()
    judgments = models.CharField(max_length=100, blank=True, help_text="Their count, last time.")

    def __str__(self) -> str:
        return f"{self.kind} every {self.every_days} days"
