import json
from uuid import uuid4

from django.db import models

from core.encryption import decrypt, encrypt
from crawling.addresses import MAX_URL_LENGTH
from crawling.threads import MAX_KEY_LENGTH


class Source(models.Model):
    """A publication. One with an address is crawled; the others are filled from files."""

    name = models.CharField(max_length=MAX_KEY_LENGTH, unique=True)
    ours = models.BooleanField(
        default=False, help_text="Ours: names are kept. Otherwise it is watch only."
    )
    language = models.CharField(
        max_length=8, blank=True, help_text="ISO 639-1. If blank, it is detected for each thread."
    )
    pseudonym_salt = models.UUIDField(
        default=uuid4, editable=False, help_text="User 7 of one site is not user 7 of another."
    )

    address = models.CharField(max_length=MAX_URL_LENGTH, blank=True)
    lists = models.TextField(blank=True, help_text="Feeds and sitemaps, an address a line.")
    url_pattern = models.CharField(max_length=500, blank=True)
    first_depth = models.PositiveSmallIntegerField(default=10)
    later_depth = models.PositiveSmallIntegerField(default=2)
    page_budget = models.PositiveIntegerField(default=1000)
    interval_minutes = models.PositiveIntegerField(default=30)
    delay_seconds = models.FloatField(default=1.0)
    render = models.BooleanField(default=False)
    paused = models.BooleanField(default=False)

    platform = models.CharField(max_length=20, blank=True, help_text="Blank until one is found.")
    platform_settings = models.JSONField(default=dict)
    encrypted_secrets = models.TextField(blank=True, editable=False)

    next_crawl_at = models.DateTimeField(null=True, help_text="Null means at once.")
    explored = models.BooleanField(default=False, help_text="The deep first crawl is done.")
    succeeded_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        permissions = [("manage_sources", "Can add and change sources, and import files")]

    def __str__(self) -> str:
        return self.name

    @property
    def secrets(self) -> dict[str, str]:
        return json.loads(decrypt(self.encrypted_secrets)) if self.encrypted_secrets else {}

    @secrets.setter
    def secrets(self, secrets: dict[str, str]) -> None:
        self.encrypted_secrets = encrypt(json.dumps(secrets).encode()) if secrets else ""
