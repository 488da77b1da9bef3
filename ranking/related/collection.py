"""Relates a number of threads to one another in memory, and says how related people found them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from core.errors import UserError
from crawling.addresses import article_key
from crawling.formats.files import opened
from crawling.formats.reading import BadLine, Choices
from crawling.formats.tables.columns import plain_name
from crawling.formats.tables.sheets import sheets_of
from crawling.formats.tables.table import split_at_header
from crawling.spellings import NO, YES
from ranking.reading import Reading
from ranking.related.features import Pool
from ranking.related.model import Judgments
from ranking.related.profiles import profile_of, rarity
from ranking.related.selection import NO_COMMENT, Selection

LEAST_COMMENTS = 3
JUDGMENT_COLUMNS = ("article", "related", "grade")

Pair = tuple[str, str, float]


def pool_of(readings: Sequence[Reading], selection: Selection) -> Pool:
    holders: Counter[str] = Counter()
    # Copies, so that a large file's words and terms are not all held at once.
    for reading in map(replace, readings):
        holders.update(reading.comment_counts())
    comments = holders.pop("", 0)

    def rarities(terms: Collection[str]) -> dict[str, float]:
        return {term: rarity(holders[term], comments) for term in terms}

    with_people = selection != NO_COMMENT
    return Pool(
        [
            profile_of(r, selection.of(r), rarities, with_people=with_people)
            for r in map(replace, readings)
        ]
    )


def distinct(readings: Iterable[Reading]) -> list[Reading]:
    """An article that a file gives twice must not be found related to itself."""
    return list({reading.key: reading for reading in readings}.values())


def has_keywords_and_comments(reading: Reading) -> bool:
    return bool(reading.thread.keywords) and len(reading.thread.comments) >= LEAST_COMMENTS


def keyword_overlaps(readings: Sequence[Reading]) -> Judgments:
    """The Jaccard overlap of every pair's keywords, which stands in for an editor's judgment."""
    sets = [{keyword.casefold() for keyword in reading.thread.keywords} for reading in readings]
    return {
        seed: {
            at: len(own & other) / len(own | other) for at, other in enumerate(sets) if at != seed
        }
        for seed, own in enumerate(sets)
    }


def judged_pairs(readings: Sequence[Reading], pairs: Iterable[Pair]) -> Judgments:
    """Pairs are of article keys. One with an article that is not among the readings is left out."""
    position = {reading.key: at for at, reading in enumerate(readings)}
    judgments: dict[int, dict[int, float]] = defaultdict(dict)
    for seed, other, grade in pairs:
        if seed in position and other in position and seed != other:
            judgments[position[seed]][position[other]] = grade
    return judgments


def pairs_in(path: Path) -> Iterator[Pair]:
    with opened(path, path, Choices({name: name for name in JUDGMENT_COLUMNS})) as (file, _):
        header, rows = split_at_header(file, next(sheets_of(file), iter(())))
        names = [plain_name(cell) for cell in header]
        if not set(JUDGMENT_COLUMNS) <= set(names):
            raise UserError(f"{path} needs the columns {', '.join(JUDGMENT_COLUMNS)}.")
        for row in rows:
            if isinstance(row, BadLine):
                raise UserError(str(row))
            cells = defaultdict(str, zip(names, row[1], strict=False))
            try:
                if row[1] != header:
                    yield (
                        article_key(cells["article"]),
                        article_key(cells["related"]),
                        _grade(cells["grade"]),
                    )
            except ValueError:
                cause = "it must have two web addresses, and a grade from 0 to 100, yes or no"
                raise UserError(f"{path}, {row[0]}: {cause}.") from None


def _grade(cell: str) -> float:
    grade = (
        float(cell.lower() in YES) if cell.lower() in YES | NO else float(cell.replace(",", "."))
    )
    if not 0 <= grade <= 100:
        raise ValueError(cell)
    return grade
