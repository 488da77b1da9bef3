"""Linear heads on the vectors that ranking has already computed."""

import numpy as np

from crawling.curation.cleaning import EMAIL, URL
from crawling.curation.remembering import remembered
from ranking.arrays import Array, sigmoid
from ranking.coefficients import Coefficients
from ranking.encoder.base import MANNER, MEANING
from ranking.linear import Linear, Signals
from ranking.reading import Reading


class Heads(Coefficients):
    """A head that is None had no examples to learn from, and flags nothing."""

    file_name = "screening.json"

    uncivil: Linear | None
    spam: Linear | None

    def judge(self, reading: Reading) -> tuple[Array, Array]:
        signals = screening_signals(reading)
        uncivil, spam = (
            sigmoid(head.logits(signals)) if head else np.zeros(len(reading.texts))
            for head in (self.uncivil, self.spam)
        )
        return uncivil, spam


def screening_signals(reading: Reading) -> Signals:
    own = reading.unpadded
    words = np.array([len(words) for words in own.words], dtype=float)
    # Curation took the addresses out, and they are what spam is for.
    has_address = np.array([_has_address(c.text) for c in reading.thread.comments], float)
    columns = {
        "length": np.log1p(np.minimum(words, 300)),
        "address": np.column_stack([has_address, has_address / np.sqrt(1 + words)]),
        "style": own.style,
        "cues": own.word_cues,
        "manner": own.vectors[:, MANNER],
        "meaning": own.vectors[:, MEANING],
    }
    # The vector of no words is far from every other, and would be read as extreme.
    return Signals(columns, np.maximum(words > 0, has_address).astype(float))


@remembered
def _has_address(text: str) -> bool:
    return bool(URL.search(text) or ("@" in text and EMAIL.search(text)))
