from annotation.models.runs import Evaluation, Schedule
from annotation.models.sets import Guide, Item, Label, Role, SetArticle, TestSet

__all__ = ["Evaluation", "Guide", "Item", "Label", "Role", "Schedule", "SetArticle", "TestSet"]
