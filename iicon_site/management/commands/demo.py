import os
from argparse import ArgumentParser
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import User

from annotation.models import TestSet
from annotation.sets.building import build_set
from core.commands import DatabaseCommand
from core.output import print_table
from crawling import identity
from crawling.crawler.foreground import crawl_to_the_end
from crawling.models import Source
from crawling.sources.saving import save_source
from iicon_site import sample, server
from iicon_site.roles import generated_password, save_user
from iicon_site.sample.site import SampleSite

LOGINS = {"admin": "admin", "editor": "editor"} | {f"annotator{n}": "annotator" for n in (1, 2, 3)}


class Command(DatabaseCommand):
    help = "Serves a fictional newspaper and crawls it, in a data folder of its own."

    def add_arguments(self, parser: ArgumentParser) -> None:
        server.add_address_arguments(parser)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        with server.listen(host, port) as listener:
            source = Source.objects.filter(name=sample.NAME).first()
            source = source or Source(name=sample.NAME, ours=True, delay_seconds=0)
            newspaper = _serve_newspaper(source, server.address_of(listener))
            if not source.explored:
                crawl_to_the_end(source)
            _make_test_set(source)
            passwords = {name: generated_password() for name in LOGINS}
            for name, role in LOGINS.items():
                save_user(User.objects.get_or_create(username=name)[0], role, passwords[name])

            print(f"\n{sample.NAME} is at {newspaper.address}/")
            print("The passwords are new at each start.\n")
            print_table(["username", "password"], passwords.items())
            print(f"\nIICON is at {server.address_of(listener)} (Ctrl-C stops it)")
            server.run(listener)


def _make_test_set(source: Source) -> None:
    if not TestSet.objects.exists():
        articles = list(source.articles.order_by("dated").values_list("pk", flat=True)[:3])
        recipe = {"articles": articles, "method": "all", "practice": True}
        build_set.work(TestSet.objects.create(name="Three sample stories", recipe=recipe).pk)


def _serve_newspaper(source: Source, iicon_address: str) -> SampleSite:
    """On the port that it had last time, unless that has been taken."""
    try:
        newspaper = SampleSite(iicon_address, urlsplit(source.address).port or 0)
    except OSError:
        newspaper = SampleSite(iicon_address)
    settings.IICON_FETCH_ALLOW.append(newspaper.site)
    os.environ["IICON_FETCH_ALLOW"] = ",".join(settings.IICON_FETCH_ALLOW)
    if source.address != f"{newspaper.address}/":
        source.address, source.lists = f"{newspaper.address}/", f"{newspaper.address}/feed.xml"
        save_source(source)
        for url in source.articles.values_list("url", flat=True):
            identity.unite(newspaper.address + urlsplit(url).path, [url])
    return newspaper
