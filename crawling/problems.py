"""Why a page or a thread could not be read, in words for an admin."""

from datetime import datetime, timedelta
from enum import StrEnum

from core.errors import UserError


class Cause(StrEnum):
    ROBOTS = "robots"
    WALL = "wall"
    SCRIPT = "script"
    CREDENTIALS = "credentials"
    QUOTA = "quota"
    UNREACHABLE = "unreachable"
    LAYOUT = "layout"
    PARTIAL = "partial"
    ELSEWHERE = "elsewhere"
    MISSING = "missing"
    BUDGET = "budget"
    FAULT = "fault"


class Problem(UserError):
    def __init__(
        self,
        cause: Cause,
        message: str,
        *,
        may_pass: bool = False,
        retry_after: timedelta | None = None,
    ) -> None:
        super().__init__(message)
        self.cause = cause
        self.may_pass = may_pass
        self.retry_after = retry_after


class Wait(Problem):
    """No request was made: the host is resting, or another worker has it."""

    def __init__(self, cause: Cause, message: str, until: datetime) -> None:
        super().__init__(cause, message, may_pass=True)
        self.until = until


def walled(wall: str) -> Problem:
    return Problem(
        Cause.WALL, f"The site answers with {wall}, which IICON does not try to get past."
    )
