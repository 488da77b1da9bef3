"""Runs a compiled encoder."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

import numpy as np
from tokenizers import Tokenizer

from ranking.arrays import Array

MAX_TOKENS = 256
# More characters than MAX_TOKENS can hold, so a huge text is not tokenised only to be cut.
MAX_CHARACTERS = 8_000
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
THREADS = ThreadPoolExecutor(CORES, "encoder")


class Encoder(Protocol):
    name: str
    """Changes whenever the vectors would."""
    width: int

    def encode(self, texts: Sequence[str]) -> Array: ...


class OnnxTransformer:
    """A folder with `model.onnx` and `tokenizer.json`."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / "model.onnx",
            options,
            providers=["CPUExecutionProvider"],
            # It would undo what `compiling` took apart.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
        self._inputs = [declared.name for declared in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)

    def mean_states(self, texts: Sequence[str]) -> Array:
        """Each output's mean over the tokens, shaped (texts, outputs, width).

        One text a call and a thread a core: int8 scales its activations over the whole
        batch, so in a batch a vector would depend on its neighbours.
        """
        return np.array(list(THREADS.map(self._mean_states, texts)))

    def token_id(self, word: str) -> int | None:
        return self._tokenizer.token_to_id(word)

    def _mean_states(self, text: str) -> list[Array]:
        ids = np.array([self._tokenizer.encode(text[:MAX_CHARACTERS]).ids], dtype=np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        outputs = self._session.run(None, {name: known[name] for name in self._inputs})
        return [states[0].mean(axis=0) for states in outputs]
