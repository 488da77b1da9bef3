from ranking.models.related import Posting, Relation, StoredProfile
from ranking.models.scores import (
    IS_FLAGGED,
    MAX_TERM_LENGTH,
    Correction,
    CountedTerms,
    Ordering,
    Score,
    Scoring,
    TermCount,
    Vector,
)
from ranking.models.trained import Lineup, ModelPart, TrainedModel

__all__ = [
    "IS_FLAGGED",
    "MAX_TERM_LENGTH",
    "Correction",
    "CountedTerms",
    "Lineup",
    "ModelPart",
    "Ordering",
    "Posting",
    "Relation",
    "Score",
    "Scoring",
    "StoredProfile",
    "TermCount",
    "TrainedModel",
    "Vector",
]
