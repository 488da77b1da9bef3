"""The one place that says what of a pick may leave IICON."""

from datetime import datetime
from typing import Any

from picks.models import Pick

ANONYMOUS = "A reader"


def public_record(pick: Pick) -> dict[str, Any]:
    decision = pick.decision
    return {
        "id": str(pick.public_id),
        "comment": decision.comment.key,
        "name": pick.byline or ANONYMOUS,
        "text": decision.text,
        "posted": iso(decision.comment.posted),
        "picked": iso(decision.decided_at),
    }


def iso(moment: datetime | None) -> str | None:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}" if moment else None
