"""Removes what lengthens a comment without adding to it: repetition and pasted article text."""

from collections.abc import Sequence

from crawling.curation.runs import cut_runs, runs_of, words_of


def without_padding(texts: Sequence[str], article: str) -> list[str]:
    in_article = set(runs_of(words_of(article)))
    unpadded = []
    for text in texts:
        first_use: dict[tuple[str, ...], int] = {}
        padding = [
            start
            for start, run in enumerate(runs_of(words_of(text)))
            if run in in_article or first_use.setdefault(run, start) != start
        ]
        unpadded.append(cut_runs(text, padding))
    return unpadded
