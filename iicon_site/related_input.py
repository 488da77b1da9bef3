"""Judgments of relatedness for the commands: from a table, from keywords, or from editors."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from core.errors import UserError
from core.output import counted, tell
from crawling.formats.files import ThreadFiles
from picks.related import marked_articles
from ranking.installed import installed_toolkit, live_toolkit
from ranking.reading import Reading, read_together
from ranking.related import collection
from ranking.related.model import Judgments

# Every pair of them is judged, so the work grows with the square.
MOST_WITH_KEYWORDS = 2_000


def add_judgments_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--judgments",
        type=Path,
        metavar="TABLE",
        help="with the columns article, related and grade (default: the overlap of keywords)",
    )


def judged_readings(
    files: Sequence[Path], table: Path | None, language: str
) -> tuple[list[Reading], Judgments]:
    if not files:
        if table:
            raise UserError("With --judgments, also name the file that holds the articles.")
        readings, marks = marked_articles(live_toolkit())
        return readings, collection.judged_pairs(readings, marks)
    threads = ThreadFiles(files)
    readings = collection.distinct(read_together(threads, installed_toolkit(*files), language))
    threads.fail_if_any_were_bad()
    if table:
        pairs = list(collection.pairs_in(table))
        judgments = collection.judged_pairs(readings, pairs)
        if unused := len({pair[:2] for pair in pairs}) - sum(map(len, judgments.values())):
            tell(f"Left out {counted(unused, 'judgment')} of articles that are not in the file.")
        return readings, judgments
    readings = [*filter(collection.has_keywords_and_comments, readings)][:MOST_WITH_KEYWORDS]
    tell(f"Judging by keywords, among {counted(len(readings), 'article')} with 3 comments or more.")
    return readings, collection.keyword_overlaps(readings)
