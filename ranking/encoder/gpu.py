"""The base encoder at full precision, for a machine with a GPU."""

import shutil
from functools import cache
from typing import Any

from core.errors import UserError
from core.output import tell
from ranking.encoder.base import MANNER_LAYERS
from ranking.encoder.with_torch import TorchEncoder, best_device, has_torch, mean_over_tokens

CHECKPOINT = "sentence-transformers/all-MiniLM-L6-v2"
# The weights that the ONNX model was exported from.
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


class FullEncoder(TorchEncoder):
    batch_size = 64

    def __init__(self) -> None:
        options = {"revision": REVISION, "output_hidden_states": True}
        super().__init__(CHECKPOINT, "AutoModel", pools_itself=False, **options)
        self.name = "minilm-l6-fp32-1"

    def pooled(self, output: Any, mask: Any) -> Any:
        import torch

        meaning = torch.nn.functional.normalize(super().pooled(output, mask))
        # The first of the hidden states comes before any layer.
        inner = torch.stack([output.hidden_states[layer + 1] for layer in MANNER_LAYERS])
        return torch.cat([meaning, mean_over_tokens(inner.mean(dim=0), mask)], dim=1)


@cache
def gpu_encoder() -> FullEncoder | None:
    # torch takes seconds to load, so the driver is looked for first.
    if not (shutil.which("nvidia-smi") and has_torch() and best_device() == "cuda"):
        return None
    try:
        return FullEncoder()
    except (UserError, RuntimeError) as error:
        tell(f"The GPU is not used. {error}")
        return None
