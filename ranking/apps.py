from importlib import import_module

from django.apps import AppConfig


class RankingConfig(AppConfig):
    name = "ranking"

    def ready(self) -> None:
        for module in ("jobs", "orderings", "forgetting"):
            import_module(f"ranking.{module}")
