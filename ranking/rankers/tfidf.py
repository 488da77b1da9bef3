"""The cosine between the TF-IDF vectors of the article and the comment."""

from ranking.reading import Reading
from ranking.scores import Scores
from ranking.text.tfidf import tfidf_cosines


def score(reading: Reading) -> Scores:
    return Scores(tfidf_cosines(reading.article_terms, reading.term_table))
