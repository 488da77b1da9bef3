from importlib import import_module

from django.apps import AppConfig


class PicksConfig(AppConfig):
    name = "picks"

    def ready(self) -> None:
        import_module("picks.decisions")
        import_module("picks.related")
