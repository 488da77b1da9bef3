"""Shows whether refitting is likely to help."""

from contextlib import suppress

import numpy as np

from core.errors import UserError
from ranking.blend.fitting import fit_blend
from ranking.blend.model import Blend
from ranking.evaluation.contest import judged_auc
from ranking.evaluation.cross_validation import by_fold
from ranking.rankers import longest
from ranking.reading import Sources, all_readings


def compare_on_held_out(sources: Sources) -> dict[str, float]:
    """The AUC on a fifth of the articles, of a model fitted on the rest and of its rivals."""
    try:
        model, unseen = next(by_fold(sources, fit_blend))
    except UserError:
        return {"articles_checked": 0}
    readings = all_readings(unseen)
    rankers = {"trained": model.score, "longest": longest.score}
    # Training is the cure for a model that is damaged or made for another encoder.
    with suppress(UserError):
        in_use = readings[0].toolkit.coefficients(Blend)
        # A model that was trained on these articles would win unfairly.
        if {reading.short_key for reading in readings}.isdisjoint(in_use.trained_on):
            rankers["before"] = in_use.score
    found = ([judged_auc(reading, rank) for rank in rankers.values()] for reading in readings)
    rows = np.array([row for row in found if None not in row], dtype=float)
    means = zip(rankers, np.mean(rows, axis=0), strict=True) if len(rows) else ()
    return {"articles_checked": len(rows), **{f"auc_{name}": float(mean) for name, mean in means}}
