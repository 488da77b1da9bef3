"""DLM, the thesis's DAG-based language model (4.1)."""

from collections import Counter

from ranking.arrays import Array
from ranking.reading import Reading
from ranking.scores import Scores
from ranking.text.bm25 import Bm25Index
from ranking.text.segments import HEADLINE, sentences_of
from ranking.text.term_graph import (
    DlmParameters,
    smoothed,
    split_queries,
    term_graph,
    term_likelihoods,
)

PARAMETERS = DlmParameters()
LEAD_SENTENCES = 2
EPSILON = 0.01


def score(reading: Reading) -> Scores:
    """Equation 4.5, as the harmonic mean that the thesis calls it."""
    principal, auxiliary = _query_scores(reading)
    if auxiliary is None:
        return Scores(principal)
    beta = PARAMETERS.beta
    return Scores(1 / (beta / (principal + EPSILON) + (1 - beta) / (auxiliary + EPSILON)))


def score_inverted(reading: Reading) -> Scores:
    """The form in the thesis's experiments, which rewards missing the auxiliary terms."""
    principal, auxiliary = _query_scores(reading)
    return Scores(principal + 1 - (0 if auxiliary is None else auxiliary))


def queries(reading: Reading) -> tuple[list[str], list[str]]:
    """The article's principal and auxiliary terms."""
    lead: list[str] = []
    sentences: list[tuple[str, ...]] = []
    for passage in reading.passages:
        if passage.paragraph == HEADLINE:
            lead += reading.language.terms(passage.text)
        else:
            sentences += filter(None, map(reading.language.terms, sentences_of(passage.text)))
    lead += [term for sentence in sentences[:LEAD_SENTENCES] for term in sentence]

    graph = term_graph(lead, sentences[LEAD_SENTENCES:], PARAMETERS.deepest_level)
    likelihoods = term_likelihoods(graph, Counter(reading.article_terms), PARAMETERS)
    in_corpus = reading.corpus.term_probabilities(likelihoods.keys())
    return split_queries(smoothed(likelihoods, in_corpus, PARAMETERS), lead, PARAMETERS)


def _query_scores(reading: Reading) -> tuple[Array, Array | None]:
    principal, auxiliary = queries(reading)
    index = Bm25Index(reading.term_table)

    def scaled(query: list[str]) -> Array:
        scores = index.scores(query)
        return scores / (scores.max(initial=0) or 1)

    return scaled(principal), scaled(auxiliary) if auxiliary else None
