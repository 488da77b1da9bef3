from importlib import import_module

from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        for module in ("sets.building", "sets.forgetting", "evaluating", "retraining.jobs"):
            import_module(f"annotation.{module}")
