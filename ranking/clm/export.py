"""Saves a trained CLM in the form that `serving` runs without torch."""

import shutil
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ranking.clm.network import BiEncoder, Tower
from ranking.clm.serving import CARD, FOLDER, PROJECTION, Card
from ranking.encoder.compiling import compile_transformer


class _TokenStates(nn.Module):
    """Serving never pads, so the graph needs no attention mask."""

    def __init__(self, transformer: Any) -> None:
        super().__init__()
        self.transformer = transformer

    def forward(self, input_ids: Tensor) -> Tensor:
        return self.transformer(input_ids=input_ids)[0]


def export(network: BiEncoder, card: Card, trained: Path) -> Path:
    """The model that was there stays until the new one is whole."""
    with TemporaryDirectory(dir=trained) as scratch:
        draft = Path(scratch, FOLDER)
        _export_tower(network.article, draft / "article")
        _export_tower(network.comment, draft / "comment")
        (draft / CARD).write_text(card.model_dump_json())
        if (trained / FOLDER).exists():
            shutil.move(trained / FOLDER, Path(scratch, "replaced"))
        return draft.rename(trained / FOLDER)


def _export_tower(tower: Tower, folder: Path) -> None:
    folder.mkdir(parents=True)
    tower.cpu().eval()
    tower.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    weight, bias = (p.detach().numpy() for p in (tower.projection.weight, tower.projection.bias))
    np.savez(folder / PROJECTION, weight=weight, bias=bias)

    tower.transformer.set_attn_implementation("eager")
    example = tower.tokenizer("A few words to trace.", return_tensors="pt")["input_ids"]
    with TemporaryDirectory(dir=folder) as scratch, warnings.catch_warnings(action="ignore"):
        traced = Path(scratch, "traced.onnx")
        torch.onnx.export(
            _TokenStates(tower.transformer).eval(),
            (example,),
            traced,
            input_names=["input_ids"],
            output_names=["states"],
            dynamic_axes={"input_ids": {1: "tokens"}, "states": {1: "tokens"}},
            opset_version=14,
            dynamo=False,
        )
        compile_transformer(traced, folder / "model.onnx")
