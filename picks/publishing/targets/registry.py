from collections.abc import Callable
from typing import Protocol

from picks.models import Delivery
from picks.publishing.targets import webhook
from picks.publishing.targets.coral import CoralTarget
from picks.publishing.targets.wordpress import WordPressTarget


class Target(Protocol):
    def send(self, delivery: Delivery, go_ahead: Callable[[], bool]) -> None:
        """Raises Problem on failure.

        It must call `go_ahead` just before it changes anything, and stop if that is false.
        """


# A target named after a platform writes back to it.
TARGETS: dict[str, Target] = {
    "webhook": webhook,
    "coral": CoralTarget(),
    "wordpress": WordPressTarget(),
}
