"""What writing a pick back to any comment platform takes."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

from crawling import threads
from crawling.crawler.looking_up import platform_of, store_look_up
from crawling.fetching.visitor import Visitor
from crawling.platforms.base import Platform
from crawling.platforms.listing import asking
from crawling.problems import Cause, Problem
from picks.models import Delivery, Pick

Service = TypeVar("Service", bound=Platform)


class WriteBack(ABC, Generic[Service]):
    service: type[Service]

    @abstractmethod
    def check(self, platform: Service) -> None:
        """Raises Problem unless the credentials allow writing."""

    @abstractmethod
    def read(self, platform: Service, key: str) -> tuple[threads.Comment | None, str]:
        """The comment as it stands, and its revision if the platform has such a thing."""

    @abstractmethod
    def mark(self, platform: Service, key: str, revision: str, is_picked: bool) -> None:
        """Raises Problem unless the change is seen to have been stored."""

    def send(self, delivery: Delivery, go_ahead: Callable[[], bool]) -> None:
        source = delivery.destination.source
        # No delay, which would widen the gap between checking a comment and featuring it.
        with Visitor(0) as visitor:
            platform = platform_of(source, visitor)
            if not isinstance(platform, self.service):
                raise Problem(Cause.LAYOUT, f"The source no longer uses {self.service.label}.")
            with asking(platform):
                if delivery.pick is None:
                    self.check(platform)
                elif delivery.event == Delivery.Event.PICKED:
                    self._feature(platform, delivery.pick, go_ahead)
                elif go_ahead():
                    self.mark(platform, delivery.pick.decision.comment.key, "", is_picked=False)

    def _feature(self, platform: Service, pick: Pick, go_ahead: Callable[[], bool]) -> None:
        comment = pick.decision.comment
        current, revision = self.read(platform, comment.key)
        is_as_approved = current and current.is_visible and current.text == pick.decision.text
        if not is_as_approved and comment.platform != platform.name:
            message = f"{platform.label} shows no comment with this id and these words."
            raise Problem(Cause.MISSING, message)
        if not is_as_approved:
            # This withdraws the pick, and with it the delivery.
            store_look_up(comment, platform, current)
        elif go_ahead():
            self.mark(platform, comment.key, revision, is_picked=True)
