from dataclasses import dataclass

from ranking.clm.examples import STRATEGIES


@dataclass(frozen=True)
class Recipe:
    """Everything that decides a training run but its data."""

    base: str = "sentence-transformers/all-MiniLM-L6-v2"
    width: int = 256
    strategies: tuple[str, ...] = tuple(STRATEGIES)
    thesis_filter: bool = False
    epochs: int = 1
    most_repeats: int = 2
    batch_size: int = 32
    max_tokens: int = 96
    encoder_rate: float = 4e-5
    projection_rate: float = 1e-3
    held_out: float = 0.2
    seed: int = 0
