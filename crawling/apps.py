from importlib import import_module

from django.apps import AppConfig


class CrawlingConfig(AppConfig):
    name = "crawling"

    def ready(self) -> None:
        import_module("crawling.jobs")
        import_module("crawling.uploads")
