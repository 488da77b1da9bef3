from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from core.commands import DatabaseCommand
from core.errors import UserError
from core.output import add_format_argument, print_totals, tell
from crawling.formats.files import ThreadFiles
from crawling.formats.reading import Choices
from crawling.formats.tables.columns import FIELDS
from crawling.importing import import_files
from crawling.languages import add_language_argument
from crawling.spellings import DateOrder
from crawling.threads import MAX_KEY_LENGTH


class Command(DatabaseCommand):
    help = "Stores the comments in thread files, platform exports and tables. Safe to repeat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--source",
            default="",
            type=str.strip,
            metavar="NAME",
            help="the source of new articles (default: each article's site)",
        )
        parser.add_argument(
            "--ours",
            action="store_true",
            help="mark the source as ours, so that commenters' names are kept",
        )
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            type=_field_and_header,
            metavar="FIELD=HEADER",
            help=f"which column of a table holds a field: {', '.join(FIELDS)}",
        )
        parser.add_argument(
            "--dates",
            choices=[order.value for order in DateOrder if order],
            help="how to read a table's dates such as 01/02/2026",
        )
        add_language_argument(parser)
        add_format_argument(parser)

    def handle(
        self, *, files: list[Path], source: str, ours: bool, language: str, **options: Any
    ) -> None:
        if len(source) > MAX_KEY_LENGTH:
            raise UserError(f"A source's name can have {MAX_KEY_LENGTH} characters at most.")
        choices = Choices(dict(options["column"]), DateOrder(options["dates"] or ""), source)
        threads = ThreadFiles(files, choices)
        print_totals(import_files(threads, tell, ours=ours, language=language), options["format"])
        threads.fail_if_any_were_bad()


def _field_and_header(typed: str) -> tuple[str, str]:
    field, sign, header = typed.partition("=")
    if field not in FIELDS or not sign:
        raise ArgumentTypeError(f"write FIELD=HEADER, where FIELD is one of {', '.join(FIELDS)}")
    return field, header
