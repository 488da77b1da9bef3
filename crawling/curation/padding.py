"""Removes what lengthens a comment without adding to it: repetition and pasted article text."""

from collections.abc import Sequence

from crawling.curation.runs import Run, cut_runs, runs_of


def without_padding(texts: Sequence[str], article: str) -> list[str]:
    in_article = set(runs_of(article))
    return [_unpadded(text, in_article) for text in texts]


def _unpadded(text: str, in_article: set[Run]) -> str:
    runs = runs_of(text)
    if len(set(runs) - in_article) == len(runs):
        return text
    first_use: dict[Run, int] = {}
    padding = (
        start
        for start, run in enumerate(runs)
        if run in in_article or first_use.setdefault(run, start) != start
    )
    return cut_runs(text, padding)
