"""Reads a thread to its end, and says whether the end was reached."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from crawling.pages.page import Page
from crawling.platforms.base import Batch, Locator, Platform
from crawling.problems import Cause, Problem
from crawling.threads import Comment

MOST_COMMENTS = 100_000
MOST_REQUESTS = 5_000
MOST_FRUITLESS_REQUESTS = 20
# What a reply of an unexpected shape raises in a connector.
MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError)


@dataclass
class Listing:
    comments: dict[str, Comment] = field(default_factory=dict)
    stated: int | None = None
    problem: Problem | None = None


@contextmanager
def asking(platform: Platform) -> Iterator[None]:
    """Within this, whatever goes wrong with the platform is a Problem."""
    platform.check_settings()
    try:
        yield
    except MISSHAPEN as error:
        message = f"The reply from {platform.label} has a shape that IICON does not know"
        raise Problem(Cause.LAYOUT, f"{message} ({type(error).__name__}).") from None


def list_comments(
    platform: Platform, locator: Locator, page: Page | None, enough: int | None = None
) -> Listing:
    """What was read before a failure is kept. With `enough`, it stops at that many."""
    listing = Listing()
    try:
        with asking(platform):
            _fill(listing, platform, platform.batches(locator, page), enough)
    except Problem as problem:
        listing.problem = problem
    return listing


def _fill(
    listing: Listing, platform: Platform, batches: Iterator[Batch], enough: int | None
) -> None:
    fruitless = 0
    for requests, batch in enumerate(batches, start=1):
        before = len(listing.comments)
        listing.comments |= {comment.id: comment for comment in batch.comments}
        if batch.stated is not None:
            listing.stated = min(max(0, int(batch.stated)), 10**9)
        if enough and len(listing.comments) >= enough:
            return
        fruitless = 0 if len(listing.comments) > before else fruitless + 1
        if fruitless > MOST_FRUITLESS_REQUESTS + before // 25 or requests >= MOST_REQUESTS:
            raise Problem(Cause.PARTIAL, f"The pages of {platform.label} never end.")
        if len(listing.comments) > MOST_COMMENTS:
            raise Problem(Cause.PARTIAL, f"It has more than {MOST_COMMENTS:,} comments.")
    if platform.counts_exactly and len(listing.comments) < (listing.stated or 0):
        counts = f"{len(listing.comments):,} of the {listing.stated:,} comments that it states"
        raise Problem(Cause.PARTIAL, f"The site gave {counts}.")
