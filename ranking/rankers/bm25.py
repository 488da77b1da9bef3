"""BM25 over the thread's comments, with the article's distinct terms as the query."""

from ranking.reading import Reading
from ranking.scores import Scores
from ranking.text.bm25 import Bm25Index


def score(reading: Reading) -> Scores:
    return Scores(Bm25Index(reading.term_table).scores(dict.fromkeys(reading.article_terms)))
