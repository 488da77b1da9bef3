from picks.models.decision import Decision, Reason, Verdict
from picks.models.desk import Desk, Look, Story
from picks.models.insights import Crowd, Insight
from picks.models.publishing import ApiToken, Delivery, Destination, Pick
from picks.models.related import RelatedMark

__all__ = [
    "ApiToken",
    "Crowd",
    "Decision",
    "Delivery",
    "Desk",
    "Destination",
    "Insight",
    "Look",
    "Pick",
    "Reason",
    "RelatedMark",
    "Story",
    "Verdict",
]
