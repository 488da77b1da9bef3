"""Contriever: one unsupervised encoder, mean pooling and the inner product."""

import os

from ranking.encoder.with_torch import torch_encoder
from ranking.reading import Reading
from ranking.scores import Scores
from ranking.similarity import best_passage_scores

CHECKPOINT = "facebook/contriever"


def score(reading: Reading) -> Scores:
    checkpoint = os.environ.get("IICON_CONTRIEVER") or CHECKPOINT
    encoder = torch_encoder(checkpoint, "AutoModel", pools_itself=False)
    comments = reading.toolkit.embed(reading.texts, encoder)
    passages = reading.toolkit.embed([passage.text for passage in reading.passages], encoder)
    return Scores(best_passage_scores(comments, passages))
