from importlib import import_module

from django.apps import AppConfig


class RankingConfig(AppConfig):
    name = "ranking"

    def ready(self) -> None:
        import_module("ranking.jobs")
        import_module("ranking.orderings")
