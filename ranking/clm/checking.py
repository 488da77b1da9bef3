"""Does a model tell an article's own picks from other articles' picks?"""

from collections.abc import Sequence
from itertools import islice

import numpy as np
import torch

from ranking.arrays import Array
from ranking.clm.network import BiEncoder
from ranking.evaluation.metrics import auc
from ranking.judgments import editors_picks
from ranking.reading import Reading
from ranking.similarity import best_passage_scores

MEASURES = ("auc", "reciprocal_rank")
MOST_ARTICLES = 500


@torch.no_grad()
def own_pick_measures(network: BiEncoder, readings: Sequence[Reading]) -> Array:
    """A row an article and a column a measure. No rows unless two articles have picks."""
    with_picks = ((r, editors_picks(r.thread)) for r in readings if r.passages)
    picked = list(islice((pair for pair in with_picks if pair[1]), MOST_ARTICLES))
    if len(picked) < 2:
        return np.empty((0, len(MEASURES)))
    owners = np.array([reading.key for reading, picks in picked for _ in picks])
    texts = [reading.texts[position] for reading, picks in picked for position in picks]
    comments = network.comment(texts).cpu().numpy()
    rows = []
    for reading, _ in picked:
        passages = network.article([passage.text for passage in reading.passages]).cpu().numpy()
        scores, own = best_passage_scores(comments, passages), owners == reading.key
        ranks = 1 + (scores[~own] >= scores[own, None]).sum(axis=1)
        rows.append([auc(scores, own), (1 / ranks).mean()])
    return np.array(rows)
