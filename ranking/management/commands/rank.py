from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from core.commands import FileCommand
from core.output import (
    add_format_argument,
    print_json,
    print_table,
    printable,
    progress_bar,
    tell,
)
from crawling.formats.files import ThreadFiles
from crawling.languages import add_language_argument
from ranking.assessment import Assessment, assess, language_notes
from ranking.encoder.base import EncoderUnavailable, base_encoder
from ranking.encoder.vectors import MemoryVectors
from ranking.installed import installed_toolkit
from ranking.rankers.registry import DEFAULT, NEED_ENCODER, RANKERS
from ranking.reading import Reading, read_together
from ranking.screening import FLAGGED_FROM
from ranking.text.segments import HEADLINE
from ranking.toolkit import Toolkit

EXCERPT_LENGTH = 70
COMMENTS_TOGETHER = 256


class Command(FileCommand):
    help = "Scores every comment in a thread file and suggests the best. Stores nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--ranker", choices=RANKERS, default=DEFAULT)
        add_language_argument(parser)
        add_format_argument(parser)

    def handle(self, *, file: Path, ranker: str, language: str, **options: Any) -> None:
        toolkit = installed_toolkit(file)
        threads = ThreadFiles([file])
        readings = read_together(threads, toolkit, language)
        for note in language_notes(readings):
            tell(note)
        try:
            if any(reading.uses_encoder for reading in readings):
                base_encoder(toolkit.cache)
        except EncoderUnavailable as error:
            if ranker in NEED_ENCODER:
                raise EncoderUnavailable(f"{error} `--ranker dlm` works without it.") from error
            tell(f"{error} Without it, only copy-paste is flagged.")
            toolkit.has_encoder = False

        show = _print_records if options["format"] == "json" else _print_thread
        with progress_bar(beside_results=True) as progress:
            bar = progress.add_task("Ranking", total=sum(len(r.texts) for r in readings))
            for reading in _encoded_in_turn(readings, toolkit):
                show(reading, assess(reading, RANKERS[ranker]))
                progress.advance(bar, len(reading.texts))
        threads.fail_if_any_were_bad()


def _encoded_in_turn(readings: list[Reading], toolkit: Toolkit) -> Iterator[Reading]:
    """Encodes short threads together, and empties the list so that memory is freed as it goes."""
    readings.reverse()
    while readings:
        group, comments = [], 0
        while readings and comments < COMMENTS_TOGETHER:
            group.append(readings.pop())
            comments += len(group[-1].texts)
        toolkit.vectors = MemoryVectors()
        if texts := [text for reading in group for text in reading.texts_to_encode()]:
            toolkit.embed(texts)
        yield from group


def _records(reading: Reading, assessment: Assessment) -> list[dict[str, Any]]:
    suggested = {at: position for position, at in enumerate(assessment.shortlist, start=1)}
    return [
        {
            "article": reading.thread.url,
            "comment": comment.id,
            "score": round(float(assessment.scores.values[at]), 8),
            "suggested": suggested.get(at),
            "uncivil": float(assessment.screening.uncivil[at]),
            "spam": float(assessment.screening.spam[at]),
            "reasons": asdict(assessment.shortlist[at]) if at in suggested else None,
        }
        for at, comment in enumerate(reading.thread.comments)
    ]


def _print_records(reading: Reading, assessment: Assessment) -> None:
    for record in _records(reading, assessment):
        print_json(record)


def _print_thread(reading: Reading, assessment: Assessment) -> None:
    thread = reading.thread
    print(printable(f"{thread.title}  {thread.url}".strip()), end="\n\n")
    records = _records(reading, assessment)
    texts = {comment.id: " ".join(comment.text.split()) for comment in thread.comments}
    records.sort(key=lambda record: (record["suggested"] or len(records) + 1, -record["score"]))
    print_table(
        ["suggested", "score", "warning", "comment", "text"],
        (
            [
                str(record["suggested"] or ""),
                f"{record['score']:7.3f}",
                ", ".join(kind for kind in ("uncivil", "spam") if record[kind] >= FLAGGED_FROM),
                record["comment"],
                texts[record["comment"]][:EXCERPT_LENGTH],
            ]
            for record in records
        ),
    )
    print()
    for position, reasons in enumerate(assessment.shortlist.values(), start=1):
        said = list(reasons.signals)
        if reasons.paragraph is not None:
            place = (
                "the headline"
                if reasons.paragraph == HEADLINE
                else f"paragraph {reasons.paragraph}"
            )
            said.append(f"Speaks to {place}")
        if reasons.adds:
            said.append(f"Adds: {', '.join(reasons.adds)}")
        print(f"{position}. {'. '.join(said)}.")
    print("" if assessment.shortlist else "Nothing here is worth suggesting.\n")
