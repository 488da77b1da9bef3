from argparse import ArgumentParser
from collections import defaultdict
from pathlib import Path
from typing import Any

from annotation.alpha import alphas
from core.commands import FileCommand
from core.errors import UserError
from core.output import add_format_argument, counted, print_json, print_table, tell
from crawling.formats.files import opened
from crawling.formats.reading import BadLine, Choices, Input
from crawling.formats.tables.columns import plain_name
from crawling.formats.tables.rows import BLANKS, key_in, label_in
from crawling.formats.tables.sheets import sheets_of
from crawling.formats.tables.table import split_at_header
from ranking.evaluation.report import with_interval

NEEDED = ("comment", "annotator", "label")
NO_LABEL = {"", ".", "skip", "skipped", *BLANKS} - {"-"}
NOT_COUNTED = ("check", "practice")


class Command(FileCommand):
    help = "Krippendorff's alpha, from a table with the columns comment, annotator and label."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="LABELS.csv")
        add_format_argument(parser)

    def handle(self, *, file: Path, **options: Any) -> None:
        with opened(file, file, Choices({name: name for name in NEEDED})) as (table, _):
            units = [list(labels.values()) for labels in _labels_in(table).values()]
        paired = sum(len(unit) > 1 for unit in units)
        found = alphas(units)
        if options["format"] == "json":
            values = {f"alpha_{level}": one and one.value for level, one in found.items()}
            intervals = {level: one and one.interval for level, one in found.items()}
            print_json({**values, "intervals": intervals, "comments": paired})
        else:
            rows = (
                [level, with_interval(one) if one else "undefined"] for level, one in found.items()
            )
            print_table(["level", "alpha"], rows)
            tell(f"From {counted(paired, 'comment')} with two labels or more. Binary is cut at 3.")


def _labels_in(file: Input) -> dict[tuple[str, str], dict[str, int]]:
    header, rows = split_at_header(file, next(sheets_of(file), iter(())))
    names = [{"commentid": "comment"}.get(name, name) for name in map(plain_name, header)]
    if missing := [name for name in NEEDED if name not in names]:
        raise UserError(
            f"{file.path} needs the columns {', '.join(NEEDED)}, and lacks {missing[0]}."
        )
    labels: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for row in rows:
        if isinstance(row, BadLine):
            raise UserError(str(row))
        cells = defaultdict(str, zip(names, row[1], strict=False))
        if cells["label"].lower() in NO_LABEL or cells["role"] in NOT_COUNTED or row[1] == header:
            continue
        try:
            _add(labels, cells, is_too_long=any(row[1][len(header) :]))
        except ValueError as error:
            raise UserError(f"{file.path}, {row[0]}: {error}.") from None
    return labels


def _add(
    labels: dict[tuple[str, str], dict[str, int]], cells: dict[str, str], is_too_long: bool
) -> None:
    if is_too_long or not cells["comment"] or not cells["annotator"]:
        raise ValueError("it must have a comment, an annotator and a label, and no stray cell")
    try:
        label = label_in(cells["label"])
    except ValueError as error:
        raise ValueError(f"{cells['label']!r:.40} {error}") from None
    # A comment's id is unique only within its article.
    unit = labels[cells["article"], key_in(cells["comment"])]
    if unit.setdefault(cells["annotator"].casefold(), label) != label:
        raise ValueError(f"{cells['annotator']} has already given this comment another label")
