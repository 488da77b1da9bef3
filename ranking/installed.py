"""The models of this installation."""

from pathlib import Path

from django.conf import settings

from core.hashing import digest
from core.version import VERSION
from ranking import lineups
from ranking.blend.model import Blend
from ranking.clm.serving import trained_card
from ranking.encoder.gpu import gpu_encoder
from ranking.screening.heads import Heads
from ranking.stored import StoredVectors
from ranking.toolkit import Toolkit

# About 3,000 comments. Fewer are encoded on the CPU before torch has loaded.
BYTES_WORTH_A_GPU = 2_000_000


def installed_toolkit(*files: Path) -> Toolkit:
    """For commands that work on these files, without the database."""
    toolkit = Toolkit(settings.IICON_CACHE, settings.IICON_MODELS)
    if sum(path.stat().st_size for path in files if path.is_file()) >= BYTES_WORTH_A_GPU:
        toolkit.stand_in = gpu_encoder
    return toolkit


def live_toolkit() -> Toolkit:
    """With the models that the database says are in use, and its store of vectors."""
    lineups.bring_folder_up_to_date()
    return Toolkit(
        settings.IICON_CACHE, settings.IICON_MODELS, StoredVectors(), stand_in=gpu_encoder
    )


def live_model_name(toolkit: Toolkit) -> str:
    """Changes whenever stored scores go out of date."""
    ranker = lineups.live_ranker()
    card = trained_card(toolkit.trained) if ranker == "clm" else None
    parts = [
        VERSION,
        *(kind.path_in_use(toolkit.trained).read_text() for kind in (Blend, Heads)),
        card.id if card else "",
        str(toolkit.has_encoder),
    ]
    return f"{ranker}-{digest(' '.join(parts))[:8]}"
