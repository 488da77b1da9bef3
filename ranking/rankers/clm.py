"""CLM, the thesis's bi-encoder (4.2). Until one is trained, the base encoder stands in."""

from ranking.clm.serving import trained_towers
from ranking.encoder.base import MEANING
from ranking.reading import Reading
from ranking.scores import Scores
from ranking.similarity import best_passage_scores


def score(reading: Reading) -> Scores:
    toolkit = reading.toolkit
    if towers := trained_towers(toolkit.trained):
        comments = toolkit.embed(reading.texts, towers.comment)
        passages = toolkit.embed([passage.text for passage in reading.passages], towers.article)
    else:
        comments, passages = reading.vectors[:, MEANING], reading.passage_meanings
    return Scores(best_passage_scores(comments, passages))
