"""DLM's query language model of an article (thesis 4.1.1)."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import networkx as nx

ROOT = ""
# Edges grow with the square of a sentence's length, so text without full stops is cut up.
MAX_SENTENCE_TERMS = 50


@dataclass(frozen=True)
class DlmParameters:
    k: float = 1.0
    """How slowly a term's frequency loses weight with its level (eq. 4.2)."""
    alpha: float = 0.5
    """The share of relevance, against frequency (eq. 4.3)."""
    smoothing: float = 0.1
    """The share of the corpus (λ in eq. 4.4)."""
    deepest_level: int = 3
    principal_mass: float = 0.6
    beta: float = 0.5
    """The share of the principal query (eq. 4.5)."""


def term_graph(
    lead: Sequence[str], context: Sequence[Sequence[str]], deepest_level: int
) -> "nx.DiGraph[str]":
    """Lead terms hang from the root. Any other hangs from those above it in its sentences."""
    # Imported late, as only the processes that score need it.
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_node(ROOT)
    graph.add_edges_from((ROOT, term) for term in lead)
    sentences = [
        dict.fromkeys(terms[start : start + MAX_SENTENCE_TERMS])
        for terms in context
        for start in range(0, len(terms), MAX_SENTENCE_TERMS)
    ]
    for _ in range(deepest_level - 1):
        placed = set(graph)
        for sentence in sentences:
            above = [term for term in sentence if term in placed]
            graph.add_edges_from(product(above, (term for term in sentence if term not in placed)))
    return graph


def term_likelihoods(
    graph: "nx.DiGraph[str]", counts: Counter[str], parameters: DlmParameters
) -> dict[str, float]:
    """Equations 4.1 to 4.3."""
    import networkx as nx

    level = nx.single_source_shortest_path_length(graph, ROOT)
    del level[ROOT]
    k = parameters.k
    worth = {term: max(0.0, 1 - math.log(s)) for term, s in level.items()} | {ROOT: 0.0}
    relevance = {term: sum(worth[above] for above in graph.predecessors(term)) for term in level}
    frequency = {term: counts[term] * (s + k) / (s * (k + 1)) for term, s in level.items()}
    all_relevance, all_frequency = sum(relevance.values()), sum(frequency.values())
    alpha = parameters.alpha if all_relevance else 0.0
    return {
        term: alpha * relevance[term] / (all_relevance or 1)
        + (1 - alpha) * frequency[term] / all_frequency
        for term in level
    }


def smoothed(
    likelihoods: Mapping[str, float], in_corpus: Mapping[str, float], parameters: DlmParameters
) -> dict[str, float]:
    """Equation 4.4."""
    share = parameters.smoothing
    return {
        term: (1 - share) * likelihood + share * in_corpus.get(term, 0.0)
        for term, likelihood in likelihoods.items()
    }


def split_queries(
    probabilities: Mapping[str, float], lead: Sequence[str], parameters: DlmParameters
) -> tuple[list[str], list[str]]:
    """The principal terms (the lead, then the likeliest, up to their mass) and the auxiliary."""
    principal = dict.fromkeys(lead)
    auxiliary = []
    wanted = parameters.principal_mass * sum(probabilities.values())
    mass = sum(probabilities[term] for term in principal)
    for term in sorted(probabilities.keys() - principal, key=lambda t: (-probabilities[t], t)):
        if mass < wanted:
            principal[term] = None
            mass += probabilities[term]
        else:
            auxiliary.append(term)
    return list(principal), auxiliary
