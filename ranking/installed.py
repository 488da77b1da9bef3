"""The models of this installation."""

from django.conf import settings

from core.hashing import digest
from core.version import VERSION
from ranking.blend.model import Blend
from ranking.clm.serving import trained_card
from ranking.screening.heads import Heads
from ranking.toolkit import Toolkit


def installed_toolkit() -> Toolkit:
    return Toolkit(cache=settings.IICON_CACHE, trained=settings.IICON_MODELS)


def live_model_name(toolkit: Toolkit) -> str:
    """Changes whenever stored scores go out of date."""
    card = trained_card(toolkit.trained) if settings.IICON_RANKER == "clm" else None
    parts = [
        VERSION,
        *(kind.path_in_use(toolkit.trained).read_text() for kind in (Blend, Heads)),
        card.id if card else "",
        str(toolkit.has_encoder),
    ]
    return f"{settings.IICON_RANKER}-{digest(' '.join(parts))[:8]}"
