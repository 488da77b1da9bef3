"""The one frozen encoder that `blend` and screening share: all-MiniLM-L6-v2."""

import math
import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from filelock import FileLock

from core.errors import UserError
from core.output import tell
from ranking.arrays import Array, unit_rows
from ranking.encoder.runtime import OnnxTransformer

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# The shipped coefficients were fitted on these very weights.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
NAME = "minilm-l6-int8-2"

# A vector has two halves. The last layer is trained to keep only what a text is about; the
# inner layers still hold how it is written, which predicts picks, rudeness and spam better.
MEANING = slice(0, 384)
MANNER = slice(384, 768)
MANNER_LAYERS = (1, 2, 3, 4)
FIRST_WORD_TOKEN = 1996
# Middling, as a word outside the vocabulary is as often a slip of the keys as a rare term.
UNKNOWN_WORD_RANK = 3000


class EncoderUnavailable(UserError):
    pass


class BaseEncoder:
    name = NAME
    width = MANNER.stop

    def __init__(self, folder: Path) -> None:
        self._transformer = OnnxTransformer(folder)

    def encode(self, texts: Sequence[str]) -> Array:
        states = self._transformer.mean_states(texts)
        return np.hstack([unit_rows(states[:, 0]), states[:, 1:].mean(axis=1)])

    def rarity(self, word: str) -> float:
        """The vocabulary lists English words from the commonest down."""
        token = self._transformer.token_id(word)
        return math.log(max(1, token - FIRST_WORD_TOKEN) if token else UNKNOWN_WORD_RANK)


def is_downloaded(cache_folder: Path) -> bool:
    return (cache_folder / NAME).is_dir()


@cache
def base_encoder(cache_folder: Path) -> BaseEncoder:
    if not is_downloaded(cache_folder):
        cache_folder.mkdir(parents=True, exist_ok=True)
        with FileLock(cache_folder / f"{NAME}.lock"):
            if not is_downloaded(cache_folder):
                _download_and_compile(cache_folder)
    return BaseEncoder(cache_folder / NAME)


def _download_and_compile(cache_folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    tell(f"Fetching the text encoder {REPOSITORY} (90 MB). This happens once.")
    try:
        tokenizer, weights = (
            hf_hub_download(REPOSITORY, name, revision=REVISION)
            for name in ("tokenizer.json", "onnx/model.onnx")
        )
    # The hub client passes on whatever its HTTP library raises.
    except Exception as error:
        raise EncoderUnavailable(
            f"The text encoder {REPOSITORY} could not be downloaded from huggingface.co "
            f"({type(error).__name__})."
        ) from error

    from ranking.encoder.compiling import compile_transformer

    with TemporaryDirectory(dir=cache_folder) as scratch:
        folder = Path(scratch, NAME)
        folder.mkdir()
        shutil.copyfile(tokenizer, folder / "tokenizer.json")
        compile_transformer(Path(weights), folder / "model.onnx", MANNER_LAYERS)
        folder.rename(cache_folder / NAME)
