"""Fetches a source's pages, and refuses to mistake anything else for one."""

from collections.abc import Mapping
from dataclasses import dataclass

from crawling.addresses import resolve, site_of
from crawling.fetching.visitor import Visitor, validators_of
from crawling.pages import walls
from crawling.pages.lists import MAX_LIST_BYTES, Entry, entries_in
from crawling.pages.page import Page
from crawling.problems import Cause, Problem, walled

ACCEPT_PAGE = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.5"}
PERMANENT = (301, 308)
WALL_STATUSES = {
    401: walls.LOGIN,
    402: "a paywall",
    403: "a refusal (HTTP 403)",
    451: "a legal block",
}


@dataclass(frozen=True)
class Fetched:
    """`page` is None if it has not changed, or is no HTML page."""

    page: Page | None
    validators: Mapping[str, str]
    is_unchanged: bool = False
    came_through: tuple[str, ...] = ()
    moved_for_good: bool = False


class Reader:
    def __init__(self, visitor: Visitor, address: str, *, render: bool = False) -> None:
        """With a blank `address`, redirects may lead to any site."""
        self.visitor = visitor
        self.site = site_of(address) if address else ""
        self._render = render

    def read(self, url: str, validators: Mapping[str, str] | None = None) -> Fetched:
        # What scripts add can change while the page that loads them does not.
        validators = {} if self._render else validators or {}
        visit = self.visitor.get(url, within=self.site, headers={**ACCEPT_PAGE, **validators})
        reply = visit.reply
        if reply.status == 304:
            return Fetched(None, validators, is_unchanged=True)
        address = resolve(reply.url, reply.url) or url
        if visit.redirects and not walls.wall_at(url) and (wall := walls.wall_at(address)):
            raise walled(wall)
        page = Page(address, reply.body, reply.headers)
        if reply.headers.get("cf-mitigated") == "challenge":
            raise walled(walls.ROBOT)
        if reply.status in WALL_STATUSES:
            raise walled(walls.wall_on(page) or WALL_STATUSES[reply.status])
        _check_status(reply.status)
        if "html" not in reply.headers.get("Content-Type", "html").lower():
            return Fetched(None, {})
        if self.site and site_of(address) != self.site:
            raise Problem(Cause.ELSEWHERE, f"It redirects to another site, {site_of(address)}.")
        # Before any script runs: a robot check that passes by itself is still a way round it.
        _check_for_wall(page)
        if self._render:
            from crawling.fetching.rendering import rendered

            page = Page(address, rendered(reply, self.visitor), reply.headers)
            _check_for_wall(page)
        elif walls.is_built_by_script(page):
            message = "The page is built by scripts. Turn on “Run the pages’ scripts”."
            raise Problem(Cause.SCRIPT, message)
        return Fetched(
            page,
            validators_of(reply),
            came_through=tuple(hop.url for hop in visit.redirects),
            moved_for_good=all(hop.status in PERMANENT for hop in visit.redirects),
        )

    def page_at(self, url: str) -> Page:
        if page := self.read(url).page:
            return page
        raise Problem(Cause.MISSING, "It is not a web page.")

    def read_list(
        self, url: str, validators: Mapping[str, str] | None = None
    ) -> tuple[list[Entry], Mapping[str, str]]:
        """A feed's or sitemap's entries, or none if it has not changed."""
        reply = self.visitor.get(url, headers=validators, max_bytes=MAX_LIST_BYTES).reply
        if reply.status == 304:
            return [], validators or {}
        if reply.status in WALL_STATUSES:
            raise walled(WALL_STATUSES[reply.status])
        _check_status(reply.status)
        try:
            entries = entries_in(reply.url, reply.body)
        except ValueError as error:
            raise Problem(Cause.LAYOUT, f"A feed or sitemap cannot be read: {error}.") from None
        own = [entry for entry in entries if entry.is_list or site_of(entry.url) == self.site]
        return own, validators_of(reply)


def _check_status(status: int) -> None:
    if not 200 <= status < 300:
        raise Problem(Cause.MISSING, f"The site has no such page (HTTP {status}).")


def _check_for_wall(page: Page) -> None:
    if wall := walls.wall_on(page):
        raise walled(wall)
