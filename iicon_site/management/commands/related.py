from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.template.loader import render_to_string

from core import installation
from core.commands import FileCommand
from core.errors import UserError
from core.output import add_format_argument, print_json, print_table, progress_bar
from crawling.formats.files import ThreadFiles
from crawling.languages import add_language_argument
from iicon_site.related_input import add_judgments_argument, judged_readings
from ranking.installed import installed_toolkit
from ranking.reading import Reading, read_together
from ranking.related.collection import distinct, pool_of
from ranking.related.evaluation import BASELINE, evaluate
from ranking.related.features import FEATURES, NEED_ENCODER
from ranking.related.model import Relatedness, best_first
from ranking.related.profiles import id_of
from ranking.related.report import print_findings, selection_chart
from ranking.related.selection import EVERY_COMMENT, ORDERS, Selection

LEARNED = "learned"
LISTED = 10


class Command(FileCommand):
    help = "Finds each article's related ones within a file, or measures how well that works."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, nargs="?", metavar="FILE")
        add("--method", choices=[LEARNED, *FEATURES], default=LEARNED, help=f"default: {LEARNED}")
        add("--select", choices=ORDERS, help="which comments are used (default: informative)")
        add("--top", type=int, metavar="N", help="how many (default: 20; for comment-text, all)")
        add("--evaluate", action="store_true", help="without FILE, against the editors' marks")
        add("--chart", type=Path, metavar="FILE.svg", help="with --evaluate: selection against N")
        add_judgments_argument(parser)
        add_language_argument(parser)
        add_format_argument(parser)

    def handle(self, *, file: Path | None, method: str, language: str, **options: Any) -> None:
        if options["top"] is not None and options["top"] < 1:
            raise UserError("--top must be 1 or more.")
        selection = Selection(options["select"] or Selection.order, options["top"] or Selection.top)
        if options["evaluate"] or options["judgments"] or options["chart"]:
            if file is None:
                installation.prepare()
            judged = judged_readings([file] if file else [], options["judgments"], language)
            findings = evaluate(*judged, selection)
            print_findings(findings, options["format"])
            if options["chart"]:
                drawn = render_to_string("charts/lines.svg", {"chart": selection_chart(findings)})
                options["chart"].write_text(drawn, encoding="utf-8")
            return
        if file is None:
            raise UserError("Name a file, or use --evaluate.")
        if method == BASELINE and not options["select"] and not options["top"]:
            selection = EVERY_COMMENT
        threads, toolkit = ThreadFiles([file]), installed_toolkit(file)
        toolkit.has_encoder = method in (LEARNED, *NEED_ENCODER) or (
            method == BASELINE and selection.order == "informative" and bool(selection.top)
        )
        _print_lists(
            distinct(read_together(threads, toolkit, language)), method, selection, options
        )
        threads.fail_if_any_were_bad()


def _print_lists(readings: list[Reading], method: str, selection: Selection, options: Any) -> None:
    pool, ties = pool_of(readings, selection), [id_of(reading.key) for reading in readings]
    rows = []
    with progress_bar(beside_results=True) as progress:
        for seed, reading in enumerate(progress.track(readings, description="Relating")):
            model = reading.toolkit.coefficients(Relatedness) if method == LEARNED else None
            scores = model.scores(pool, seed) if model else pool.feature(method, seed)
            others = [readings[at].thread for at in best_first(scores, seed, ties, LISTED)]
            if options["format"] == "json":
                print_json({"article": reading.thread.url, "related": [one.url for one in others]})
            else:
                names = [(one.title or one.url)[:70] for one in (reading.thread, *others[:3])]
                rows += [["" if at else names[0], name] for at, name in enumerate(names[1:])]
    if options["format"] != "json":
        print_table(["article", "its three most related"], rows)
