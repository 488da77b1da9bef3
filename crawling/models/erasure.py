from django.db import models
from django.utils.timezone import now


class Erasure(models.Model):
    """Someone whose comments must not be stored again."""

    mark = models.CharField(
        max_length=48, unique=True, help_text="Their pseudonym, or the hash of an unsigned comment."
    )
    asked_at = models.DateTimeField(default=now)
    asked_by = models.CharField(max_length=150)
    is_done = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"erasure {self.pk}"
