"""One whole training run: split, build examples, train, check and save."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import torch
from filelock import FileLock, Timeout

from core.errors import UserError
from core.output import counted, tell
from ranking.arrays import Array
from ranking.clm.checking import own_pick_measures
from ranking.clm.examples import Example, build_examples, passes_thesis_filter
from ranking.clm.export import export
from ranking.clm.network import BiEncoder
from ranking.clm.recipe import Recipe
from ranking.clm.serving import Card
from ranking.clm.training import OnStep, train
from ranking.encoder.with_torch import best_device
from ranking.reading import Reading, Sources
from ranking.splits import SHORT_KEY, is_held_out

CHECKPOINT = "clm-checkpoint.pt"
TEXTS_FOR_AXES = 1000


@dataclass(frozen=True)
class Outcome:
    folder: Path
    before: Array
    after: Array
    """`own_pick_measures` on the held-out articles."""


def train_clm(
    sources: Sources, recipe: Recipe, trained: Path, on_step: OnStep | None = None
) -> Outcome:
    held_out: list[Reading] = []
    training: dict[str, list[Reading]] = {name: [] for name in sources}
    for name, readings in sources.items():
        for reading in readings:
            if is_held_out(reading.key, recipe.held_out, recipe.seed):
                held_out.append(reading)
            elif not recipe.thesis_filter or passes_thesis_filter(reading):
                training[name].append(reading)
    examples = build_examples(training, recipe.strategies, recipe.seed)
    keys = {example.anchor.article for pool in examples.values() for example in pool}
    if len(keys) < 2:
        raise UserError(_why_empty(recipe, len(keys)))
    for name, pool in examples.items():
        tell(f"{name}: {counted(len(pool), 'example')}")
    tell(f"Training on {best_device()}, with {counted(len(held_out), 'article')} held out.")

    trained.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(trained / "clm.lock", timeout=0):
            torch.manual_seed(recipe.seed)
            network = BiEncoder(recipe.base, recipe.width, recipe.max_tokens).to(best_device())
            network.start_from(_some_texts(examples, recipe.seed))
            before = own_pick_measures(network, held_out)
            train(network, examples, recipe, trained / CHECKPOINT, on_step)
            after = own_pick_measures(network, held_out)
            card = Card(
                id=uuid4().hex[:12],
                base=recipe.base,
                width=recipe.width,
                strategies=list(recipe.strategies),
                trained_on=sorted(key[:SHORT_KEY] for key in keys),
            )
            folder = export(network, card, trained)
            (trained / CHECKPOINT).unlink()
    except Timeout:
        raise UserError(f"Another CLM is being trained in {trained}.") from None
    return Outcome(folder, before, after)


def _some_texts(examples: Mapping[str, Sequence[Example]], seed: int) -> list[str]:
    everything = (example for pool in examples.values() for example in pool)
    texts = sorted({text.words for e in everything for text in (e.anchor, e.positive)})
    return random.Random(seed).sample(texts, min(len(texts), TEXTS_FOR_AXES))


def _why_empty(recipe: Recipe, articles: int) -> str:
    found = "Only one article gives examples" if articles else "The training set is empty"
    if recipe.thesis_filter:
        return (
            f"{found}: --thesis-filter keeps only articles with 2 to 5 picks and 50 or more "
            "comments."
        )
    return (
        f"{found}. Besides those held out, it needs two articles with picks, with a text of "
        "several paragraphs, or with ten or more comments and a headline."
    )
