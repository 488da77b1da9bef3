"""DLM on an example small enough to work out on paper.

The lead is the title and two sentences: dam, flood, town. Then:

    "Flood pump crew."   hangs pump and crew from flood        (level 2)
    "Town pump."         hangs pump from town as well
    "Crew wage."         hangs wage from crew                  (level 3)
    "Wage bank."         would put bank at level 4: too deep
    "Cat."               touches nothing in the graph
"""

from collections import Counter
from math import log

import networkx as nx
import pytest

from ranking.rankers import dlm
from ranking.text.term_graph import (
    MAX_SENTENCE_TERMS,
    ROOT,
    DlmParameters,
    smoothed,
    split_queries,
    term_graph,
    term_likelihoods,
)
from tests.support.threads import reading_of, thread

TITLE = "Dam"
TEXT = "Dam flood. Town. Flood pump crew.\n\nTown pump. Crew wage. Wage bank. Cat."
LEAD = ["dam", "flood", "town"]
CONTEXT = [["flood", "pump", "crew"], ["town", "pump"], ["crew", "wage"], ["wage", "bank"], ["cat"]]
COUNTS = Counter(dam=2, flood=2, town=2, pump=2, crew=2, wage=2, bank=1, cat=1)

# Eq. 4.1: an edge from level 1 is worth 1 - ln 1, and one from level 2 is worth 1 - ln 2.
RELEVANCE = {"dam": 0, "flood": 0, "town": 0, "pump": 2, "crew": 1, "wage": 1 - log(2)}
# Eq. 4.2 with k = 1: tf (s + 1) / 2s.
FREQUENCY = {"dam": 2, "flood": 2, "town": 2, "pump": 1.5, "crew": 1.5, "wage": 4 / 3}
# Eq. 4.3 with alpha = 0.5.
LIKELIHOOD = {t: (RELEVANCE[t] / (4 - log(2)) + FREQUENCY[t] / (31 / 3)) / 2 for t in RELEVANCE}


def test_the_graph():
    graph = term_graph(LEAD, CONTEXT, deepest_level=3)
    assert nx.is_directed_acyclic_graph(graph)
    below_lead = {("flood", "pump"), ("flood", "crew"), ("town", "pump"), ("crew", "wage")}
    assert set(graph.edges) == {(ROOT, term) for term in LEAD} | below_lead


def test_the_likelihoods():
    graph = term_graph(LEAD, CONTEXT, deepest_level=3)
    assert term_likelihoods(graph, COUNTS, DlmParameters()) == pytest.approx(LIKELIHOOD)


def test_with_only_a_lead_frequency_decides_alone():
    graph = term_graph(["dam", "town"], [], deepest_level=3)
    likelihoods = term_likelihoods(graph, Counter(dam=3, town=1), DlmParameters())
    assert likelihoods == {"dam": 0.75, "town": 0.25}


def test_smoothing_mixes_in_the_corpus():
    mixed = smoothed({"dam": 0.6, "town": 0.4}, {"town": 0.02}, DlmParameters())
    assert mixed == pytest.approx({"dam": 0.54, "town": 0.362})


def test_principal_terms_are_the_lead_then_the_likeliest_up_to_sixty_percent():
    # The lead holds 0.29 of the mass, and pump brings it to 0.67.
    assert split_queries(LIKELIHOOD, LEAD, DlmParameters()) == ([*LEAD, "pump"], ["crew", "wage"])


def test_the_scores(toolkit):
    comments = ("dam crew", "town pump", "wage cat", "cat dog")
    reading = reading_of(thread(*comments, title=TITLE, text=TEXT), toolkit, "en")
    # The comments are equally long and each query term is in one, so BM25 just counts matches.
    principal, auxiliary = [0.5, 1, 0, 0], [1, 0, 1, 0]
    pairs = list(zip(principal, auxiliary, strict=True))
    harmonic = [1 / (0.5 / (p + 0.01) + 0.5 / (a + 0.01)) for p, a in pairs]
    assert dlm.score(reading).values == pytest.approx(harmonic)
    assert dlm.score_inverted(reading).values == pytest.approx([p + 1 - a for p, a in pairs])


def test_without_auxiliary_terms_the_principal_score_stands_alone(toolkit):
    reading = reading_of(
        thread("dam flood", "dam cat", "cat dog", title="Dam flood"), toolkit, "en"
    )
    both, one = log(1 + 1.5 / 2.5) + log(1 + 2.5 / 1.5), log(1 + 1.5 / 2.5)
    assert dlm.score(reading).values == pytest.approx([1, one / both, 0])


def test_text_without_full_stops_does_not_make_the_graph_quadratic():
    terms = [f"term{n}" for n in range(4000)]
    assert len(term_graph(terms[::2], [terms], 3).edges) < MAX_SENTENCE_TERMS * len(terms)
