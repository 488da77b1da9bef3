"""The command-line options that make a recipe."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any

from ranking.clm.examples import STRATEGIES
from ranking.clm.recipe import Recipe


def add_recipe_arguments(parser: ArgumentParser) -> None:
    def option(name: str, kind: Callable[[str], Any], explanation: str) -> None:
        default = getattr(Recipe, name.replace("-", "_"))
        parser.add_argument(f"--{name}", type=kind, help=f"{explanation} (default: {default})")

    option("base", str, "a Hugging Face encoder, by name or folder")
    option("width", _between(1, 4096), "the size of an output vector")
    option("epochs", _between(1, 1000), "passes over the examples")
    option("most-repeats", _between(1, 10**6), "uses of an example an epoch, to even out sources")
    option("batch-size", _between(2, 4096), "examples a step")
    option("max-tokens", _between(8, 256), "where texts are cut while training")
    option("encoder-rate", _between(0.0, 1.0), "the encoders' learning rate")
    option("projection-rate", _between(0.0, 1.0), "the projections' learning rate")
    option("held-out", _between(0.0, 0.9), "the share of articles kept for checking")
    option("seed", _between(0, 2**31), "decides the split and the order")
    parser.add_argument(
        "--strategy",
        dest="strategies",
        action="append",
        choices=STRATEGIES,
        help="may be repeated (default: all three)",
    )
    parser.add_argument(
        "--thesis-filter",
        action="store_true",
        help="train only on articles with 2 to 5 picks and 50 or more comments",
    )


def recipe_from(options: Mapping[str, Any]) -> Recipe:
    given = {f.name: options[f.name] for f in fields(Recipe) if options[f.name] is not None}
    wanted = given.get("strategies", STRATEGIES)
    given["strategies"] = tuple(name for name in STRATEGIES if name in wanted)
    return Recipe(**given)


def _between(least: float, most: float) -> Callable[[str], float]:
    def number(typed: str) -> float:
        value = type(least)(typed)
        if not least <= value <= most:
            raise ArgumentTypeError(f"must be from {least} to {most}")
        return value

    return number
