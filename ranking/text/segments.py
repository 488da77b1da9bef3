"""Cuts an article into sentences, and into passages that fit an encoder's window."""

import re
from dataclasses import dataclass

from crawling.curation.cleaning import clean
from crawling.paragraphs import paragraphs_of
from crawling.threads import Thread

HEADLINE = 0
PASSAGE_WORDS = 150
# Initials and titles end in a full stop without ending the sentence.
SENTENCE_END = re.compile(
    r"""(?<=[.!?…।؟])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|Jr|vs)\.)(?<!\b(?:Mrs|Sen|Rep|Gov|Gen)\.)
    ["')]?\ +|(?<=。)|\n""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Passage:
    paragraph: int
    """HEADLINE, or the paragraph's number counted from 1."""
    text: str


def sentences_of(text: str) -> list[str]:
    return [sentence for sentence in SENTENCE_END.split(text) if sentence]


def passages_of(thread: Thread) -> list[Passage]:
    passages = []
    for number, paragraph in enumerate([thread.title, *paragraphs_of(thread.text)]):
        words = clean(paragraph).split()
        pieces = -(-len(words) // PASSAGE_WORDS)
        for piece in range(pieces):
            start, stop = (len(words) * edge // pieces for edge in (piece, piece + 1))
            passages.append(Passage(number, " ".join(words[start:stop])))
    return passages
