from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CrawlingConfig(AppConfig):
    name = "crawling"

    def ready(self) -> None:
        import_module("crawling.jobs")
        import_module("crawling.uploads")
        post_migrate.connect(import_module("crawling.search").install_index, sender=self)
