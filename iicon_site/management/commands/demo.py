from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User

from core.commands import DatabaseCommand
from core.output import print_table
from crawling.models import Source
from crawling.store import store_thread
from iicon_site import sample, server
from iicon_site.roles import ROLES, generated_password, save_user


class Command(DatabaseCommand):
    help = "Serves a fictional newspaper from a data folder of its own, with a login for each role."

    def add_arguments(self, parser: ArgumentParser) -> None:
        server.add_address_arguments(parser)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        with server.listen(host, port) as listener:
            source, _ = Source.objects.get_or_create(name=sample.NAME, defaults={"ours": True})
            for thread in sample.sample_threads():
                store_thread(thread, source)
            passwords = {role: generated_password() for role in ROLES}
            for role, password in passwords.items():
                save_user(User.objects.get_or_create(username=role)[0], role, password)

            print(f"\n{sample.NAME}. The passwords are new at each start.\n")
            print_table(["username", "password"], passwords.items())
            print(f"\nIICON is at {server.address_of(listener)} (Ctrl-C stops it)")
            server.run(listener)
