"""Lets Chromium run a page's scripts. It has no network: the visitor answers every request."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from django.db import connections
from playwright.sync_api import Error, Request, Route, TimeoutError, sync_playwright

from core.outbound import Reply
from crawling.addresses import site_of
from crawling.fetching.visitor import Visitor
from crawling.problems import Cause, Problem

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
SECONDS_TO_SETTLE = 20
MOST_REQUESTS = 150
NEEDED = ("document", "script", "xhr", "fetch")
NO_NETWORK = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--no-proxy-server",
]
# The body arrives unpacked, and cookies stay with the visitor.
NOT_PASSED_BACK = ("content-encoding", "content-length", "transfer-encoding", "set-cookie")


def rendered(reply: Reply, visitor: Visitor) -> bytes:
    browser_path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not browser_path:
        raise Problem(Cause.SCRIPT, "Running scripts needs Chromium, which is not installed.")
    # Django refuses queries from the thread that runs Playwright's event loop.
    with ThreadPoolExecutor(1) as fetcher:
        answers = _Answers(reply, visitor, fetcher)
        try:
            html = _run(browser_path, reply.url, answers)
        except Error as error:
            cause = error.message.splitlines()[0]
            raise Problem(Cause.SCRIPT, f"Chromium could not build the page: {cause}") from None
        finally:
            fetcher.submit(connections.close_all)
    if answers.failure:
        raise answers.failure
    return html.encode(errors="replace")


class _Answers:
    def __init__(self, first: Reply, visitor: Visitor, fetcher: ThreadPoolExecutor) -> None:
        self.failure: Problem | None = None
        self._first: Reply | None = first
        self._site = site_of(first.url)
        self._visitor, self._fetcher = visitor, fetcher
        self._requests = 0
        self._ends = time.monotonic() + SECONDS_TO_SETTLE

    def give(self, route: Route) -> None:
        reply, self._first = self._first or self._fetch(route.request), None
        with suppress(Error):
            if reply is None:
                # The one kind of failure that leaves the page as it is.
                route.abort("aborted")
            else:
                headers = {
                    k: v for k, v in reply.headers.items() if k.lower() not in NOT_PASSED_BACK
                }
                route.fulfill(status=reply.status, headers=headers, body=reply.body)

    def _fetch(self, request: Request) -> Reply | None:
        # A frame's content is not part of the page, and going to another page is not building it.
        if request.resource_type not in NEEDED or request.is_navigation_request():
            return None
        self._requests += 1
        if self._requests > MOST_REQUESTS or time.monotonic() > self._ends:
            return None
        own = request.headers.items()
        headers = {k: v for k, v in own if k in ("accept", "content-type") or k.startswith("x-")}
        try:
            visit = self._fetcher.submit(
                self._visitor.get,
                request.url,
                method=request.method,
                headers=headers,
                body=request.post_data_buffer,
                paced=False,
            ).result()
        except ValueError:
            return None
        except Problem as problem:
            # Half a page must not be stored. Another site's advert may fail as it likes.
            if problem.may_pass and site_of(request.url) == self._site:
                self.failure = problem
            return None
        return None if 300 <= visit.reply.status < 400 else visit.reply


def _run(browser_path: str, url: str, answers: _Answers) -> str:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=browser_path, args=NO_NETWORK, chromium_sandbox=os.geteuid() != 0
        )
        context = browser.new_context(service_workers="block", accept_downloads=False)
        context.route("**/*", lambda route: answers.give(route))
        context.route_web_socket("**/*", lambda socket: None)
        page = context.new_page()
        with suppress(TimeoutError):
            page.goto(url, wait_until="networkidle", timeout=SECONDS_TO_SETTLE * 1000)
        # Unlike content(), this gives up on a script that never yields.
        return page.locator("html").evaluate("root => root.outerHTML", timeout=5000)
