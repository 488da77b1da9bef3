import os
from argparse import ArgumentParser
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import User

from core.commands import DatabaseCommand
from core.output import print_table
from crawling import identity
from crawling.crawler.foreground import crawl_to_the_end
from crawling.models import Source
from crawling.sources.saving import save_source
from iicon_site import sample, server
from iicon_site.roles import ROLES, generated_password, save_user
from iicon_site.sample.site import SampleSite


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
            passwords = {role: generated_password() for role in ROLES}
            for role, password in passwords.items():
                save_user(User.objects.get_or_create(username=role)[0], role, password)

            print(f"\n{sample.NAME} is at {newspaper.address}/")
            print("The passwords are new at each start.\n")
            print_table(["username", "password"], passwords.items())
            print(f"\nIICON is at {server.address_of(listener)} (Ctrl-C stops it)")
            server.run(listener)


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
