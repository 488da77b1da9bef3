"""Encoders that run on torch, which only the `train` extra installs."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from core.errors import UserError
from ranking.arrays import Array
from ranking.encoder.runtime import MAX_CHARACTERS, MAX_TOKENS


def has_torch() -> bool:
    return bool(find_spec("torch") and find_spec("transformers"))


def require_torch(purpose: str) -> None:
    if not has_torch():
        raise UserError(f'{purpose} needs torch and transformers: pip install ".[train]"')


def best_device() -> str:
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def load_pretrained(class_name: str, checkpoint: str, **options: Any) -> Any:
    """`checkpoint` is a name on huggingface.co, or a folder."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return getattr(transformers, class_name).from_pretrained(checkpoint, **options)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise UserError(f"The model {checkpoint} could not be loaded: {cause}") from error


def mean_over_tokens(states: Any, attention_mask: Any) -> Any:
    mask = attention_mask.unsqueeze(-1)
    return (states * mask).sum(dim=1) / mask.sum(dim=1)


class TorchEncoder:
    batch_size = 16

    def __init__(
        self, checkpoint: str, class_name: str, *, pools_itself: bool, **options: Any
    ) -> None:
        require_torch(checkpoint)
        self.name = checkpoint
        self._tokenizer = load_pretrained(
            "AutoTokenizer", checkpoint, revision=options.get("revision")
        )
        self._model = load_pretrained(class_name, checkpoint, **options).to(best_device()).eval()
        self._pools_itself = pools_itself
        self.width = self.encode(["width"]).shape[1]

    def encode(self, texts: Sequence[str]) -> Array:
        import torch

        shortest_first = np.argsort([len(text) for text in texts])
        vectors = []
        for start in range(0, len(texts), self.batch_size):
            batch = self._tokenizer(
                [
                    texts[at][:MAX_CHARACTERS]
                    for at in shortest_first[start : start + self.batch_size]
                ],
                padding=True,
                truncation=True,
                max_length=MAX_TOKENS,
                return_tensors="pt",
            ).to(self._model.device)
            with torch.inference_mode():
                pooled = self.pooled(self._model(**batch), batch["attention_mask"])
            vectors.append(pooled.float().cpu().numpy())
        return np.concatenate(vectors)[np.argsort(shortest_first)]

    def pooled(self, output: Any, mask: Any) -> Any:
        if self._pools_itself:
            return output.pooler_output
        return mean_over_tokens(output.last_hidden_state, mask)


torch_encoder = cache(TorchEncoder)
