from argparse import ArgumentParser, ArgumentTypeError
from collections import Counter
from pathlib import Path
from typing import Any

from core.commands import DatabaseCommand
from core.errors import UserError
from core.output import add_format_argument, counted, print_totals, tell
from crawling.formats.files import ThreadFiles
from crawling.formats.reading import Choices
from crawling.formats.tables.columns import FIELDS
from crawling.importing import import_files, import_threads, in_order
from crawling.languages import add_language_argument
from crawling.spellings import DateOrder
from crawling.threads import MAX_KEY_LENGTH


class Command(DatabaseCommand):
    help = "Stores the comments in thread files, platform exports and tables. Safe to repeat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="or one rethinkdb:// address")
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
        self, *, files: list[str], source: str, ours: bool, language: str, **options: Any
    ) -> None:
        if len(source) > MAX_KEY_LENGTH:
            raise UserError(f"A source's name can have {MAX_KEY_LENGTH} characters at most.")
        if any(file.startswith("rethinkdb://") for file in files):
            if len(files) > 1:
                raise UserError("A corpus store is imported by itself, without files.")
            _import_store(files[0], source, ours, language, options["format"])
            return
        choices = Choices(dict(options["column"]), DateOrder(options["dates"] or ""), source)
        threads = ThreadFiles([*map(Path, files)], choices)
        print_totals(import_files(threads, tell, ours=ours, language=language), options["format"])
        threads.fail_if_any_were_bad()


def _import_store(url: str, source: str, ours: bool, language: str, output_format: str) -> None:
    from crawling.corpus_store.reading import StoreThreads

    store, totals = StoreThreads(url), Counter[str]()
    for name, threads in store.by_source():
        choices = Choices(source_name=source or name)
        totals += import_threads(threads, choices, tell, ours=ours, language=language)
    print_totals(in_order(totals, store.bad_lines), output_format)
    if store.bad_lines:
        raise UserError(f"{counted(store.bad_lines, 'document')} could not be read.")


def _field_and_header(typed: str) -> tuple[str, str]:
    field, sign, header = typed.partition("=")
    if field not in FIELDS or not sign:
        raise ArgumentTypeError(f"write FIELD=HEADER, where FIELD is one of {', '.join(FIELDS)}")
    return field, header
