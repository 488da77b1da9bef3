"""Runs of consecutive words, by which copied text is recognised."""

import re
from collections.abc import Iterable

import regex

from crawling.curation.cleaning import tidy
from crawling.curation.remembering import remembered

# Unlike re, regex counts the vowel signs of Indic scripts as part of a word.
WORD = regex.compile(r"[\w--\p{Han}]+|\p{Han}", regex.VERSION1)
# Finds the same words in a quarter of the time.
ASCII_WORD = re.compile(r"\w+", re.ASCII)
# Long enough that two people seldom write the same run by chance.
RUN_LENGTH = 8
AFTER_A_CUT = regex.compile(r"[^\w\n]*")

# The hash of its words, which is the same only within one process.
Run = int


@remembered
def words_of(text: str) -> tuple[str, ...]:
    return tuple((ASCII_WORD if text.isascii() else WORD).findall(text.lower()))


@remembered
def runs_of(text: str) -> tuple[Run, ...]:
    words = words_of(text)
    return tuple(map(hash, zip(*(words[start:] for start in range(RUN_LENGTH)), strict=False)))


def cut_runs(text: str, starts: Iterable[int]) -> str:
    """The text without the runs that begin at these word positions, nor their punctuation."""
    positions = {start + offset for start in starts for offset in range(RUN_LENGTH)}
    if not positions:
        return text
    kept, cursor = [], 0
    for position, word in enumerate(WORD.finditer(text)):
        if position in positions:
            kept.append(text[cursor : word.start()].removesuffix('"'))
            trailing = AFTER_A_CUT.match(text, word.end())
            cursor = trailing.end() if trailing else word.end()
    return tidy("".join(kept) + text[cursor:])
