"""Runs of consecutive words, by which copied text is recognised."""

from collections.abc import Iterable

import regex

from crawling.curation.cleaning import tidy

# Unlike re, regex counts the vowel signs of Indic scripts as part of a word.
WORD = regex.compile(r"[\w--\p{Han}]+|\p{Han}", regex.VERSION1)
# Long enough that two people seldom write the same run by chance.
RUN_LENGTH = 8
AFTER_A_CUT = regex.compile(r"[^\w\n]*")

Run = tuple[str, ...]


def words_of(text: str) -> list[str]:
    return [word.lower() for word in WORD.findall(text)]


def runs_of(words: list[str], length: int = RUN_LENGTH) -> list[Run]:
    return list(zip(*(words[start:] for start in range(length)), strict=False))


def cut_runs(text: str, starts: Iterable[int], length: int = RUN_LENGTH) -> str:
    """The text without the runs that begin at these word positions, nor their punctuation."""
    positions = {start + offset for start in starts for offset in range(length)}
    if not positions:
        return text
    kept, cursor = [], 0
    for position, word in enumerate(WORD.finditer(text)):
        if position in positions:
            kept.append(text[cursor : word.start()].removesuffix('"'))
            trailing = AFTER_A_CUT.match(text, word.end())
            cursor = trailing.end() if trailing else word.end()
    return tidy("".join(kept) + text[cursor:])
