"""Serves the sample newspaper on loopback, as a site to crawl."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

from django.core.paginator import Paginator
from django.template.loader import render_to_string
from django.utils.feedgenerator import Atom1Feed

from iicon_site.sample import NAME, sample_threads

COMMENTS_A_PAGE = 12


class SampleSite(ThreadingHTTPServer):
    def __init__(self, iicon_address: str, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.iicon_address = iicon_address
        self.site = f"127.0.0.1:{self.server_port}"
        self.address = f"http://{self.site}"
        self.stories = {urlsplit(thread.url).path: thread for thread in reversed(sample_threads())}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def page_at(self, path: str, number: str) -> tuple[str, str] | None:
        """Its type and its text."""
        context: dict[str, Any] = {"name": NAME, "stories": self.stories.items()}
        if path == "/feed.xml":
            feed = Atom1Feed(NAME, self.address, "")
            for story, thread in self.stories.items():
                feed.add_item(thread.title, self.address + story, "", pubdate=thread.published)
            return "application/atom+xml", feed.writeString("utf-8")
        if path == "/":
            return "text/html", render_to_string("sample/home.html", context)
        if path in self.stories:
            thread = self.stories[path]
            visible = [comment for comment in thread.comments if comment.is_visible]
            page = Paginator(visible, COMMENTS_A_PAGE).get_page(number)
            context |= {"thread": thread, "url": self.address + path, "page": page}
            context["iicon"] = self.iicon_address
            return "text/html", render_to_string("sample/story.html", context)
        return None


class _Handler(BaseHTTPRequestHandler):
    server: SampleSite

    def do_GET(self) -> None:
        asked = urlsplit(self.path)
        found = self.server.page_at(asked.path, parse_qs(asked.query).get("page", ["1"])[0])
        if found is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", f"{found[0]}; charset=utf-8")
        self.end_headers()
        self.wfile.write(found[1].encode())

    def log_message(self, format: str, *args: Any) -> None:
        """The demo's terminal is for its addresses and passwords."""
