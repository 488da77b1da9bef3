"""How a comment is written. Fitted weights follow the order of these measures."""

import math

from crawling.curation.remembering import remembered
from crawling.curation.runs import words_of
from ranking.text.segments import sentences_of

# Added to the counts that rates are taken over, so that one mark in three words is no habit.
PRIOR_WORDS = 10
MARKS_BY_SENTENCE = ("!", "?", "...")
MARKS_BY_WORD = (",", '"', "(", ":", ";", " - ", "'")
STYLE_WIDTH = 10 + len(MARKS_BY_SENTENCE) + len(MARKS_BY_WORD)


@remembered
def style_of(text: str) -> tuple[float, ...]:
    """Measures that mean much the same in any language."""
    if not (words := words_of(text)):
        return (0.0,) * STYLE_WIDTH
    sentences, as_typed = sentences_of(text), text.split()
    per_word, per_sentence = 1 / (len(words) + PRIOR_WORDS), 1 / (len(sentences) + 1)
    capitalised = len([word for word in as_typed if word[0].isupper() and len(word) > 1])
    rates = [
        sum(len(word) > 2 for word in filter(str.isupper, as_typed)) * per_word,
        max(0, capitalised - len(sentences)) * per_word,
        len([word for word in words if word[0].isdigit()]) * per_word,
        *(text.count(mark) * per_sentence for mark in MARKS_BY_SENTENCE),
        *(text.count(mark) * per_word for mark in MARKS_BY_WORD),
    ]
    return (
        math.log1p(min(text.count("\n"), 5)),
        math.log1p(min(len(words) / len(sentences), 40)),
        min(sum(map(len, words)) / len(words), 7),
        min(len([word for word in words if len(word) > 6]) * per_word, 0.4),
        sum(sentence[0].islower() for sentence in sentences) / len(sentences),
        float(text.endswith((".", "?", "!", '"', "。"))),
        float(text.startswith('"')),
        *(math.sqrt(min(rate, 1)) for rate in rates),
    )
