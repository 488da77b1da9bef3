"""What people said of a comment, read from whichever fields its thread has."""

from dataclasses import dataclass

from crawling.threads import INFORMATIVE_FROM, Comment, Status, Thread

JUNK = -1
UNCIVIL_FROM = 2


@dataclass(frozen=True)
class Merit:
    good: bool
    field: str


def merits(thread: Thread) -> list[Merit | None]:
    """None for a comment that nobody judged."""
    # A source that marks its picks has passed over the rest, even if it does not say so.
    has_picks = any(comment.pick for comment in thread.comments)

    def merit(comment: Comment) -> Merit | None:
        label = None if comment.label is None else comment.label >= INFORMATIVE_FROM
        picked = bool(comment.pick) if has_picks else comment.pick
        verdicts = {
            "approved": comment.field("approved"),
            "label": label,
            "pick": None if comment.field("unseen") else picked,
            "constructive": comment.field("constructive"),
        }
        return next((Merit(v, field) for field, v in verdicts.items() if isinstance(v, bool)), None)

    return [merit(comment) for comment in thread.comments]


def editors_picks(thread: Thread) -> list[int]:
    """The positions of comments picked at the source or approved on the desk."""
    return [
        position
        for position, merit in enumerate(merits(thread))
        if merit and merit.good and (merit.field == "approved" or thread.comments[position].pick)
    ]


def trait_share(comment: Comment, trait: str) -> float | None:
    """The share of its judges who saw the trait in it."""
    votes, judges = comment.field("traits"), comment.field("judgments")
    if isinstance(votes, dict) and isinstance(judges, int) and judges > 0:
        count = votes.get(trait, 0)
        return min(1.0, count / judges) if isinstance(count, int) else None
    return None


def incivility(comment: Comment) -> float | None:
    """From 0 to 1, where 0.5 and up is uncivil."""
    for field in ("uncivil", "hostile"):
        if isinstance(verdict := comment.field(field), bool):
            return float(verdict)
    if isinstance(toxicity := comment.field("toxicity"), int | float):
        return min(1.0, max(0.0, (toxicity - 1) / (UNCIVIL_FROM - 1) / 2))
    return None


def spamminess(comment: Comment) -> float | None:
    if isinstance(verdict := comment.field("spam"), bool):
        return float(verdict)
    return 1.0 if comment.status == Status.SPAM or comment.label == JUNK else None
