from importlib import import_module

from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate


class SiteConfig(AppConfig):
    name = "iicon_site"

    def ready(self) -> None:
        from iicon_site.roles import sync_roles

        import_module("iicon_site.backups.nightly")
        # By the last app's turn, every app's permissions exist.
        last = [app for app in apps.get_app_configs() if app.models_module][-1]
        post_migrate.connect(sync_roles, sender=last)
