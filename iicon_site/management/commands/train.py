from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from django.conf import settings

from core import installation
from core.commands import FileCommand
from core.output import add_format_argument, print_json, print_table, tell
from crawling.formats.files import ThreadFiles
from crawling.languages import add_language_argument
from picks.judged import judged_threads
from ranking.blend.checking import compare_on_held_out
from ranking.blend.fitting import fit_blend
from ranking.clm.options import add_recipe_arguments, recipe_from
from ranking.encoder.with_torch import require_torch
from ranking.evaluation.estimates import paired_p_value
from ranking.installed import installed_toolkit
from ranking.jobs import refresh_scores
from ranking.reading import Sources, read_together
from ranking.screening.fitting import fit_heads
from ranking.stored import StoredVectors

MODELS = {
    "blend": "the default ranker, from picks, decisions and labels",
    "screening": "the checks for rudeness and spam",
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

    def handle(self, *, model: str, files: list[Path], output: Path | None, **options: Any) -> None:
        if model == "clm":
            require_torch("Training CLM")
        if not (files and output):
            installation.prepare()
        language, folder = options["language"], output or settings.IICON_MODELS
        sources = _from_files(files, language) if files else _from_store(language)

        if model == "clm":
            result: dict[str, Any] = _train_clm(sources, folder, options)
        elif model == "blend":
            tell("Encoding the comments and fitting.")
            blend, comparison = fit_blend(sources), compare_on_held_out(sources)
            result = {"saved": str(blend.save(folder)), **comparison}
        else:
            tell("Encoding the comments and fitting.")
            heads = fit_heads(sources)
            for name in ("uncivil", "spam"):
                if getattr(heads, name) is None:
                    tell(f"There were too few examples, so this model flags nothing as {name}.")
            result = {"saved": str(heads.save(folder))}
        if result.get("auc_trained", 1) < result.get("auc_before", 0):
            tell(f"It did worse on the articles checked. To undo this, delete {result['saved']}.")
        if not output:
            refresh_scores.mark_due()
        if options["format"] == "json":
            print_json(result)
        else:
            shown = {k: f"{v:.4f}" if isinstance(v, float) else str(v) for k, v in result.items()}
            print_table(["result", "value"], ((k.replace("_", " "), v) for k, v in shown.items()))


def _from_files(paths: Sequence[Path], language: str) -> Sources:
    toolkit, sources = installed_toolkit(), {}
    for path in paths:
        threads = ThreadFiles([path])
        sources[str(path)] = read_together(threads, toolkit, language)
        threads.fail_if_any_were_bad()
    return sources


def _from_store(language: str) -> Sources:
    toolkit = installed_toolkit()
    toolkit.vectors = StoredVectors()
    return {
        source.name: read_together(threads, toolkit, language or source.language)
        for source, threads in judged_threads().items()
    }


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
