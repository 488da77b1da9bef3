"""What has left the desk, and the ways out."""

from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils.timezone import now

from crawling.addresses import MAX_URL_LENGTH
from crawling.models import Source
from crawling.threads import MAX_KEY_LENGTH
from picks.models.decision import Decision, Withdrawal


class PickQuerySet(models.QuerySet["Pick"]):
    def live(self) -> "PickQuerySet":
        return self.filter(withdrawn_at=None, source__ours=True)

    def in_full(self) -> "PickQuerySet":
        related = self.select_related("decision__comment", "decision__article", "source")
        return related.defer("decision__article__text")


class Pick(models.Model):
    """An approval on a source of ours. Once withdrawn it stays so: a new approval is a new pick."""

    decision = models.OneToOneField(Decision, models.PROTECT, primary_key=True)
    source = models.ForeignKey(Source, models.PROTECT, related_name="picks")
    public_id = models.UUIDField(default=uuid4, unique=True)
    byline = models.CharField(max_length=MAX_KEY_LENGTH, blank=True, help_text="As approved.")
    withdrawn_at = models.DateTimeField(null=True)
    why = models.CharField(max_length=12, choices=Withdrawal, blank=True)
    recheck_at = models.DateTimeField(default=now)

    objects = PickQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                fields=["source", "recheck_at"], condition=models.Q(withdrawn_at=None), name="live"
            )
        ]

    def __str__(self) -> str:
        return f"pick {self.pk}"


class Destination(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="destinations")
    target = models.CharField(max_length=20, help_text="A name in the registry of targets.")
    url = models.CharField(max_length=MAX_URL_LENGTH, blank=True)
    encrypted_secret = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.target} of source {self.source_id}"


class Delivery(models.Model):
    """One event for one destination. It holds no words: the message is made when it is sent."""

    class Event(models.TextChoices):
        PICKED = "picked"
        WITHDRAWN = "withdrawn"
        TEST = "test"

    class State(models.TextChoices):
        PENDING = "pending", "Sending"
        SENT = "sent"
        FAILED = "failed"
        CANCELLED = "cancelled"

    destination = models.ForeignKey(Destination, models.CASCADE, related_name="deliveries")
    pick = models.ForeignKey(Pick, models.CASCADE, null=True, related_name="deliveries")
    event = models.CharField(max_length=10, choices=Event)
    event_id = models.UUIDField(default=uuid4)
    created_at = models.DateTimeField(default=now)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    may_have_arrived = models.BooleanField(default=False)
    failures = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=now)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["destination", "state"])]

    def __str__(self) -> str:
        return f"delivery {self.pk}"


class ApiToken(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    hashed = models.CharField(max_length=64, unique=True)
    may_decide = models.BooleanField(default=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=now)

    def __str__(self) -> str:
        return self.name
