from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from django.conf import settings

from annotation.retraining.material import stored_sources
from core import installation
from core.commands import FileCommand
from core.output import add_format_argument, print_json, print_table, tell
from crawling.formats.files import ThreadFiles
from crawling.languages import add_language_argument
from iicon_site.related_input import add_judgments_argument, judged_readings
from ranking import lineups
from ranking.blend.checking import compare_on_held_out
from ranking.blend.fitting import fit_blend
from ranking.clm.options import add_recipe_arguments, recipe_from
from ranking.encoder.with_torch import require_torch
from ranking.evaluation.estimates import paired_p_value
from ranking.installed import installed_toolkit, live_toolkit
from ranking.models import TrainedModel
from ranking.reading import Sources, read_together
from ranking.related.collection import pool_of
from ranking.related.model import fit_relatedness, usable_seeds
from ranking.related.selection import Selection
from ranking.screening.fitting import fit_heads

MODELS = {
    "blend": "the default ranker, from picks, decisions and labels",
    "screening": "the checks for rudeness and spam",
    "related": "the ranking of related articles",
    "clm": "the thesis's bi-encoder (needs the `train` extra)",
}


class Command(FileCommand):
    help = "Trains a model on thread files, or on the stored threads and decisions, and saves it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        models = parser.add_subparsers(dest="model", required=True)
        for name, explanation in MODELS.items():
            options = models.add_parser(
                name, help=explanation, description=f"Trains {explanation}."
            )
            options.add_argument(
                "files",
                nargs="*",
                type=Path,
                metavar="FILE",
                help="each counts as a source (default: the stored threads)",
            )
            options.add_argument(
                "--output",
                type=Path,
                metavar="FOLDER",
                help="save it there, and not where `rank` and the workers take it up",
            )
            add_language_argument(options)
            add_format_argument(options)
            if name == "clm":
                add_recipe_arguments(options)
            if name == "related":
                add_judgments_argument(options)

    def handle(self, *, model: str, files: list[Path], output: Path | None, **options: Any) -> None:
        if model == "clm":
            require_torch("Training CLM")
        if not (files and output):
            installation.prepare()
            lineups.bring_folder_up_to_date()
        language, folder = options["language"], output or settings.IICON_MODELS
        if model == "related":
            result = _train_related(files, folder, options)
        else:
            sources = (
                _from_files(files, language)
                if files
                else stored_sources(live_toolkit(), model, language)
            )
            result = TRAINERS[model](sources, folder, options)
        if result.get("auc_trained", 1) < result.get("auc_before", 0):
            tell("It did worse on the articles checked. The Models page can roll it back.")
        if not output:
            kept = TrainedModel.objects.create(
                kind=model, asked_by="the command line", state="failed"
            )
            lineups.keep(kept, folder)
            lineups.put_in_use(kept, f"{kept} was trained from the shell.", as_live_ranker=False)
            lineups.bring_folder_up_to_date()
        if options["format"] == "json":
            print_json(result)
        else:
            shown = {k: f"{v:.4f}" if isinstance(v, float) else str(v) for k, v in result.items()}
            print_table(["result", "value"], ((k.replace("_", " "), v) for k, v in shown.items()))


def _from_files(paths: Sequence[Path], language: str) -> Sources:
    toolkit, sources = installed_toolkit(*paths), {}
    for path in paths:
        threads = ThreadFiles([path])
        sources[str(path)] = read_together(threads, toolkit, language)
        threads.fail_if_any_were_bad()
    return sources


def _train_clm(sources: Sources, folder: Path, options: Mapping[str, Any]) -> dict[str, Any]:
    from ranking.clm.checking import MEASURES
    from ranking.clm.run import train_clm

    outcome = train_clm(sources, recipe_from(options), folder)
    result: dict[str, Any] = {"saved": str(outcome.folder), "articles_checked": len(outcome.after)}
    if not len(outcome.after):
        tell("Fewer than two held-out articles have picks, so the model could not be checked.")
        return result
    for measure, before, after in zip(MEASURES, outcome.before.T, outcome.after.T, strict=True):
        result |= {
            f"{measure}_before": float(before.mean()),
            f"{measure}_trained": float(after.mean()),
            f"{measure}_p_value": paired_p_value(after - before),
        }
    return result


def _train_blend(sources: Sources, folder: Path, options: Mapping[str, Any]) -> dict[str, Any]:
    tell("Encoding the comments and fitting.")
    blend, comparison = fit_blend(sources), compare_on_held_out(sources)
    if blend.full is None:
        tell("There were too few verdicts in English, so only the simpler model was fitted.")
    return {"saved": str(blend.save(folder)), **comparison}


def _train_screening(sources: Sources, folder: Path, options: Mapping[str, Any]) -> dict[str, Any]:
    tell("Encoding the comments and fitting.")
    heads = fit_heads(sources)
    for name in ("uncivil", "spam"):
        if getattr(heads, name) is None:
            tell(f"There were too few examples, so this model flags nothing as {name}.")
    return {"saved": str(heads.save(folder))}


def _train_related(
    files: Sequence[Path], folder: Path, options: Mapping[str, Any]
) -> dict[str, Any]:
    readings, judgments = judged_readings(files, options["judgments"], options["language"])
    seeds = usable_seeds(judgments)
    model = fit_relatedness(pool_of(readings, Selection()), judgments, seeds)
    model.trained_on = sorted(readings[seed].short_key for seed in seeds)
    return {"saved": str(model.save(folder)), **model.weights}


TRAINERS = {"blend": _train_blend, "screening": _train_screening, "clm": _train_clm}
