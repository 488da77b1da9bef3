from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CrawlingConfig(AppConfig):
    name = "crawling"

    def ready(self) -> None:
        for module in ("jobs", "uploads", "erasure.erasing", "corpus_store.mirroring"):
            import_module(f"crawling.{module}")
        post_migrate.connect(import_module("crawling.search").install_index, sender=self)
