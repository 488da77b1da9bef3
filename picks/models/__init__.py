from picks.models.decision import Decision, Reason, Verdict
from picks.models.desk import Desk, Look, Story
from picks.models.publishing import ApiToken, Delivery, Destination, Pick

__all__ = [
    "ApiToken",
    "Decision",
    "Delivery",
    "Desk",
    "Destination",
    "Look",
    "Pick",
    "Reason",
    "Story",
    "Verdict",
]
