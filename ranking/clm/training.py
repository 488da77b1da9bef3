"""The training loop, which can be stopped and resumed."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import torch

from core.hashing import digest
from core.output import progress_bar, tell
from ranking.clm.batches import batches_for
from ranking.clm.examples import Example
from ranking.clm.network import BiEncoder
from ranking.clm.recipe import Recipe

CHECKPOINT_SECONDS = 60
WARM_UP_SHARE = 0.1
REPORTS = 10

OnStep = Callable[[int, int], None]


def train(
    network: BiEncoder,
    examples: Mapping[str, Sequence[Example]],
    recipe: Recipe,
    checkpoint: Path,
    on_step: OnStep | None = None,
) -> None:
    """Resumes from the checkpoint if it was left by a run of the same recipe and examples."""
    batches = batches_for(examples, recipe)
    steps = len(batches)
    towers = (network.article, network.comment)
    rates = (recipe.encoder_rate, recipe.projection_rate)
    optimiser = torch.optim.Adam(
        [
            {"params": [p for tower in towers for p in tower.transformer.parameters()]},
            {"params": [p for tower in towers for p in tower.projection.parameters()]},
        ],
        fused=True,
    )
    run = digest(repr((recipe, examples)))
    done = _resume(checkpoint, run, network, optimiser)

    saved_at, losses = time.monotonic(), []
    with progress_bar() as progress:
        bar = progress.add_task("Training", total=steps, completed=done)
        for step, batch in enumerate(batches[done:], start=done + 1):
            pace = min(step / math.ceil(WARM_UP_SHARE * steps), (steps + 1 - step) / steps)
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * pace
            optimiser.zero_grad()
            loss = network.loss(batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()

            losses.append(loss.item())
            progress.advance(bar)
            if on_step:
                on_step(step, steps)
            if step == steps or time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                _save(checkpoint, run, step, network, optimiser)
                saved_at = time.monotonic()
            if step % math.ceil(steps / REPORTS) == 0 or step == steps:
                tell(f"Step {step} of {steps}: loss {sum(losses) / len(losses):.3f}")
                losses.clear()


def _save(
    checkpoint: Path, run: str, step: int, network: BiEncoder, optimiser: torch.optim.Optimizer
) -> None:
    draft = checkpoint.with_suffix(".part")
    state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
    torch.save({"run": run, "step": step, **state}, draft)
    draft.replace(checkpoint)


def _resume(
    checkpoint: Path, run: str, network: BiEncoder, optimiser: torch.optim.Optimizer
) -> int:
    """Returns the number of steps already done."""
    if not checkpoint.exists():
        return 0
    state = torch.load(checkpoint, map_location="cpu", weights_only=True)
    if state["run"] != run:
        tell("The checkpoint is from other data or options, so training starts afresh.")
        return 0
    network.load_state_dict(state["network"])
    optimiser.load_state_dict(state["optimiser"])
    tell(f"Resuming after step {state['step']}.")
    return int(state["step"])
