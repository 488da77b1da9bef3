"""Dense Passage Retrieval: the article's passages are the questions, the comments the answers."""

import os

from ranking.encoder.with_torch import torch_encoder
from ranking.reading import Reading
from ranking.scores import Scores
from ranking.similarity import best_passage_scores

QUESTION_ENCODER = "facebook/dpr-question_encoder-single-nq-base"
CONTEXT_ENCODER = "facebook/dpr-ctx_encoder-single-nq-base"


def score(reading: Reading) -> Scores:
    question = os.environ.get("IICON_DPR_QUESTION_ENCODER") or QUESTION_ENCODER
    context = os.environ.get("IICON_DPR_CONTEXT_ENCODER") or CONTEXT_ENCODER
    # AutoModel would load the context checkpoint as a question encoder, with random weights.
    comments = reading.toolkit.embed(
        reading.texts, torch_encoder(context, "DPRContextEncoder", pools_itself=True)
    )
    passages = reading.toolkit.embed(
        [passage.text for passage in reading.passages],
        torch_encoder(question, "DPRQuestionEncoder", pools_itself=True),
    )
    return Scores(best_passage_scores(comments, passages))
