from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.commands import FileCommand
from core.errors import UserError
from core.output import add_format_argument, print_json, progress_bar, tell
from crawling.formats.files import ThreadFiles
from crawling.languages import add_language_argument
from ranking.assessment import language_notes
from ranking.evaluation.comparison import flattery_notes, trials_on
from ranking.evaluation.report import BASELINE, as_record, print_tables, results_of
from ranking.evaluation.tallies import Tally
from ranking.evaluation.truth import USUAL_FIELDS, find_truth
from ranking.installed import installed_toolkit
from ranking.intruders import Intruders
from ranking.rankers.registry import NEED_TORCH, RANKERS
from ranking.reading import read_together


class Command(FileCommand):
    help = "Compares rankers against the picks or labels in a thread file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--truth",
            metavar="FIELD",
            help=f"the comment field with the answers (default: {', else '.join(USUAL_FIELDS)})",
        )
        parser.add_argument(
            "--cut",
            type=float,
            help="the least value that is positive (default: 3, or 0.5 for a field from 0 to 1)",
        )
        parser.add_argument(
            "--ranker",
            action="append",
            choices=RANKERS,
            help=f"may be repeated (default: all but {' and '.join(NEED_TORCH)})",
        )
        parser.add_argument(
            "--intruders",
            type=Path,
            metavar="FILE",
            help="where to take intruders from (default: the file's other articles)",
        )
        add_language_argument(parser)
        add_format_argument(parser)

    def handle(self, *, file: Path, language: str, **options: Any) -> None:
        names = options["ranker"] or [name for name in RANKERS if name not in NEED_TORCH]
        toolkit = installed_toolkit(file)
        files = [ThreadFiles([path]) for path in (file, options["intruders"]) if path]
        sets = [read_together(threads, toolkit, language) for threads in files]
        readings, intruders = sets[0], Intruders(sets[-1])
        truth = find_truth([r.thread for r in readings], options["truth"], options["cut"])
        if truth:
            tell(f'Comments count as positive where "{truth.field}" is at least {truth.cut:g}.')
        for note in (*language_notes(readings), *flattery_notes(readings, names, toolkit)):
            tell(note)

        tallies: dict[str, list[Tally]] = {name: [] for name in [*names, BASELINE]}
        with progress_bar() as progress:
            for reading in progress.track(readings, description="Evaluating"):
                for name, trial in trials_on(reading, tallies, truth, intruders).items():
                    tallies[name].append(trial.tally)
        if all(metric.startswith("unlabelled") for tally in tallies[BASELINE] for metric in tally):
            raise UserError(
                f"There is nothing to measure in {file}: no article has both positive and "
                "negative comments. Name the field that holds the answers with --truth."
            )
        if not any("auc" in tally for tally in tallies[BASELINE]):
            tell("No article has both positive and negative comments, so there is no AUC.")

        by_ranker = {name: results_of(tallies[name], tallies[BASELINE]) for name in names}
        if options["format"] == "json":
            for name, results in by_ranker.items():
                print_json(as_record(name, results))
        else:
            print_tables(by_ranker)
        for threads in files:
            threads.fail_if_any_were_bad()
