from argparse import ArgumentParser
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from django.db import transaction

from core.commands import DatabaseCommand
from core.errors import UserError
from core.output import add_format_argument, counted, print_json, print_table, tell
from crawling.addresses import site_of
from crawling.formats.files import ThreadFiles
from crawling.languages import add_language_argument
from crawling.models import Source
from crawling.signals import threads_changed
from crawling.store import store_thread
from crawling.threads import MAX_KEY_LENGTH

TOTALS = ("articles", "new_articles", "comments", "new_comments", "changed_comments", "bad_lines")


class Command(DatabaseCommand):
    help = "Stores the threads in thread files. Safe to repeat."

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
        add_language_argument(parser)
        add_format_argument(parser)

    def handle(
        self, *, files: list[Path], source: str, ours: bool, language: str, **options: Any
    ) -> None:
        if len(source) > MAX_KEY_LENGTH:
            raise UserError(f"A source's name can have {MAX_KEY_LENGTH} characters at most.")
        source_named = cache(lambda name: _set_up_source(name, ours, language))
        threads = ThreadFiles(files)
        totals: Counter[str] = Counter()
        elsewhere: Counter[str] = Counter()
        for thread in threads:
            wanted = source_named(source or site_of(thread.url)[:MAX_KEY_LENGTH])
            stored = store_thread(thread, wanted)
            totals.update(
                articles=1,
                new_articles=int(stored.is_new),
                comments=len(thread.comments),
                new_comments=stored.new_comments,
                changed_comments=stored.changed_comments,
            )
            if stored.article.source_id != wanted.pk:
                elsewhere[stored.article.source.name] += 1
        totals["bad_lines"] = threads.bad_lines

        for name, articles in elsewhere.items():
            tell(f"{counted(articles, 'article')} stayed with the source they came from: {name}.")
        if options["format"] == "json":
            print_json({total: totals[total] for total in TOTALS})
        else:
            print_table(
                [total.replace("_", " ") for total in TOTALS],
                [[f"{totals[total]:,}" for total in TOTALS]],
            )
        threads.fail_if_any_were_bad()


@transaction.atomic
def _set_up_source(name: str, ours: bool, language: str) -> Source:
    source, _ = Source.objects.get_or_create(name=name)
    language_changed = language not in ("", source.language)
    source.ours |= ours
    source.language = language or source.language
    source.save()
    if language_changed:
        threads_changed.send(Source, article_ids=source.articles.values_list("pk", flat=True))
    return source
