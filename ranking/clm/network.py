"""The two encoders and their loss (eq. 4.6)."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ranking.clm.examples import Example
from ranking.encoder.with_torch import load_pretrained, mean_over_tokens

# Pooled vectors have unit length. Projected, they start this long, to give useful logits.
START_LENGTH = 4.0
TEXTS_AT_ONCE = 8


class Tower(nn.Module):
    def __init__(self, transformer: Any, tokenizer: Any, width: int, max_tokens: int) -> None:
        super().__init__()
        self.transformer = transformer
        self.tokenizer = tokenizer
        self.max_tokens = max_tokens
        self.projection = nn.Linear(transformer.config.hidden_size, width)

    def pooled(self, texts: Sequence[str]) -> Tensor:
        # Texts of like length go together, as padding costs as much as words do.
        shortest_first = torch.tensor([len(text) for text in texts]).argsort(stable=True)
        means = []
        for positions in shortest_first.split(TEXTS_AT_ONCE):
            batch = self.tokenizer(
                [texts[position] for position in positions],
                padding=True,
                truncation=True,
                max_length=self.max_tokens,
                return_tensors="pt",
            ).to(self.projection.weight.device)
            mask = batch["attention_mask"]
            states = self.transformer(input_ids=batch["input_ids"], attention_mask=mask)[0]
            means.append(mean_over_tokens(states, mask))
        return functional.normalize(torch.cat(means)[shortest_first.argsort()], dim=-1)

    def forward(self, texts: Sequence[str]) -> Tensor:
        return self.projection(self.pooled(texts))


class BiEncoder(nn.Module):
    def __init__(self, base: str, width: int, max_tokens: int) -> None:
        super().__init__()
        transformer = load_pretrained("AutoModel", base, dtype=torch.float32)
        # Few words recur in a small training set, and their table is half of the weights.
        transformer.get_input_embeddings().requires_grad_(False)
        self.article = Tower(transformer, load_pretrained("AutoTokenizer", base), width, max_tokens)
        self.comment = deepcopy(self.article)
        # Dropout stays off: it adds noise and time, and a short run has no need of it.
        self.eval()

    @torch.no_grad()
    def start_from(self, texts: Sequence[str]) -> None:
        """Projects onto these texts' main axes, which keeps what the pretrained encoder knows."""
        pooled = self.article.pooled(texts).cpu()
        axes = torch.linalg.eigh(pooled.T @ pooled).eigenvectors.flip(1).T
        for projection in (self.article.projection, self.comment.projection):
            kept = axes[: projection.out_features]
            projection.weight[: len(kept)] = START_LENGTH * kept.to(projection.weight.device)
            projection.bias.zero_()

    def loss(self, batch: Sequence[Example]) -> Tensor:
        candidates = [example.positive for example in batch]
        owners = list(range(len(batch)))
        for row, example in enumerate(batch):
            if example.negative:
                candidates.append(example.negative)
                owners.append(row)
        # Another example's text is no negative if it comes from the anchor's own article.
        same_article = torch.tensor(
            [
                [
                    owner != row and candidate.article == example.anchor.article
                    for candidate, owner in zip(candidates, owners, strict=True)
                ]
                for row, example in enumerate(batch)
            ]
        )
        anchors = self.article([example.anchor.words for example in batch])
        logits = anchors @ self.comment([text.words for text in candidates]).T
        logits = logits.masked_fill(same_article.to(logits.device), -torch.inf)
        return functional.cross_entropy(logits, torch.arange(len(batch), device=logits.device))
