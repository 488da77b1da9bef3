"""Finds copy-paste, the mark of bots."""

from collections import defaultdict

import numpy as np

from ranking.arrays import Array
from ranking.reading import Reading

CAMPAIGN_FROM = 3


def pasted_copies(reading: Reading) -> Array:
    comments = reading.thread.comments
    copies = defaultdict(list)
    for position, fingerprint in enumerate(reading.fingerprints):
        if fingerprint:
            copies[fingerprint].append(position)
    elsewhere = reading.corpus.posted_elsewhere(copies.keys(), reading.key)

    pasted = np.zeros(len(comments), dtype=bool)
    for fingerprint, positions in copies.items():
        if fingerprint in elsewhere or len(positions) >= CAMPAIGN_FROM:
            pasted[positions] = True
        elif len({comments[position].author or position for position in positions}) > 1:
            # One person's second copy is a double click. Of two people, the one to whom
            # curation left the words wrote them, and must not suffer for being copied.
            kept = [position for position in positions if reading.texts[position]]
            pasted[positions] = True
            pasted[kept] = len(kept) > 1
    return pasted
