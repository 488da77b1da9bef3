"""Encodes each text once. Vectors are keyed by encoder and text hash."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

import numpy as np

from core.hashing import digest
from ranking.arrays import Array
from ranking.encoder.runtime import Encoder

# Saved this often, a long thread's work survives an interruption.
TEXTS_PER_SAVE = 64
STORED_AS = np.dtype("<f2")


class VectorStore(Protocol):
    def find(self, encoder: str, hashes: Collection[str]) -> dict[str, bytes]: ...

    def save(self, encoder: str, vectors: Mapping[str, bytes]) -> None: ...


class MemoryVectors:
    def __init__(self) -> None:
        self.by_encoder: dict[str, dict[str, bytes]] = {}

    def find(self, encoder: str, hashes: Collection[str]) -> dict[str, bytes]:
        known = self.by_encoder.get(encoder, {})
        return {text_hash: known[text_hash] for text_hash in hashes if text_hash in known}

    def save(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        self.by_encoder.setdefault(encoder, {}).update(vectors)


def embed(texts: Sequence[str], encoder: Encoder, store: VectorStore) -> Array:
    hashes = [digest(text) for text in texts]
    distinct = dict(zip(hashes, texts, strict=True))
    known = store.find(encoder.name, distinct.keys())
    # The longest first, so that the cores finish together.
    missing = sorted(distinct.keys() - known, key=lambda key: (-len(distinct[key]), key))
    for start in range(0, len(missing), TEXTS_PER_SAVE):
        batch = missing[start : start + TEXTS_PER_SAVE]
        vectors = encoder.encode([distinct[text_hash] for text_hash in batch]).astype(STORED_AS)
        fresh = {key: vector.tobytes() for key, vector in zip(batch, vectors, strict=True)}
        store.save(encoder.name, fresh)
        known |= fresh
    flat = np.frombuffer(b"".join(known[text_hash] for text_hash in hashes), STORED_AS)
    return flat.reshape(len(texts), encoder.width).astype(np.float32)
