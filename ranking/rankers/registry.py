from core.errors import UserError
from ranking.rankers import blend, bm25, clm, contriever, dlm, dpr, longest, tfidf, votes
from ranking.scores import Ranker

RANKERS: dict[str, Ranker] = {
    "blend": blend.score,
    "dlm": dlm.score,
    "dlm-inverted": dlm.score_inverted,
    "clm": clm.score,
    "tfidf": tfidf.score,
    "bm25": bm25.score,
    "dpr": dpr.score,
    "contriever": contriever.score,
    "longest": longest.score,
    "votes": votes.score,
}
DEFAULT = "blend"
NEED_ENCODER = ("blend", "clm")
NEED_TORCH = ("dpr", "contriever")


def ranker_named(name: str) -> Ranker:
    if name not in RANKERS:
        raise UserError(f"There is no ranker {name!r}. The rankers are: {', '.join(RANKERS)}.")
    return RANKERS[name]
