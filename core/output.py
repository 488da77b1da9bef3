"""Results go to standard output; progress and warnings go to standard error."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskProgressColumn,
    TextColumn,
    TimeRemainingColumn,
)


def add_format_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=["table", "json"],
        default="table",
        help="a table to read (the default), or a JSON object a line",
    )


def printable(text: str) -> str:
    """One line with nothing in it that a terminal would obey."""
    return "".join(char if char.isprintable() else " " for char in text)


def print_json(record: Mapping[str, Any]) -> None:
    print(json.dumps(record, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [list(header), *([printable(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def print_totals(totals: Mapping[str, int], output_format: str) -> None:
    if output_format == "json":
        print_json(totals)
    else:
        header = [name.replace("_", " ") for name in totals]
        print_table(header, [[f"{total:,}" for total in totals.values()]])


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def progress_bar(*, beside_results: bool = False) -> Progress:
    """Drawn only on a terminal, so logs and pipes stay clean.

    With `beside_results`, it also keeps off a terminal that results are being printed to.
    """
    console = Console(stderr=True)
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal or (beside_results and sys.stdout.isatty()),
    )
