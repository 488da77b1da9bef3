import os
import shlex
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from core.commands import DatabaseCommand
from core.output import tell
from iicon_site import server
from iicon_site.roles import has_admin


class Command(DatabaseCommand):
    help = "Migrates the database, then runs the web server, the workers and the scheduler."

    def add_arguments(self, parser: ArgumentParser) -> None:
        server.add_address_arguments(parser)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        with server.listen(host, port) as listener:
            tell(f"The data folder is {settings.IICON_HOME}")
            if not has_admin():
                tell("There is no admin yet. To create one, run this in another terminal:")
                tell(f"    {_as_typed()} adduser NAME --role admin")
            print(f"IICON is at {server.address_of(listener)} (Ctrl-C stops it)")
            server.run(listener)


def _as_typed() -> str:
    """How to run `iicon` on this same installation."""
    script = Path(sys.argv[0]).absolute()
    command = shlex.join([sys.executable, str(script)] if script.suffix else [str(script)])
    if os.environ.get("IICON_HOME"):
        return f"IICON_HOME={shlex.quote(str(settings.IICON_HOME))} {command}"
    return command
