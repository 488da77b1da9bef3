"""A scriptable web site on loopback, with invented stories."""

import json
import random
import threading
import time
from dataclasses import dataclass, field
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from crawling.crawler.foreground import crawl_to_the_end
from crawling.fetching import hosts
from crawling.models import Source
from crawling.sources.saving import save_source

WORDS = """harbour council ferry budget school bridge market library river station flood repair
voted opened delayed funded closed rebuilt measured promised north south winter summer""".split()


@dataclass
class Answer:
    """A body may be text, bytes, JSON, or a generator of bytes, which is sent without a length."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Asked:
    method: str
    target: str
    headers: object
    body: bytes
    at: float

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return {key: values[0] for key, values in parse_qs(urlsplit(self.target).query).items()}


class Site(ThreadingHTTPServer):
    """`routes` maps a path, or a prefix ending in *, to an answer or a function of the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes, self.log = {}, []
        self.answering = self.most_at_once = 0
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *details):
        self.shutdown()
        self.server_close()

    def __setitem__(self, path, answer):
        self.routes[path] = answer

    def asked_for(self, path):
        return [asked for asked in self.log if asked.path == path]

    def answer(self, asked):
        prefixes = (p for p in self.routes if p.endswith("*") and asked.path.startswith(p[:-1]))
        found = self.routes.get(asked.path) or self.routes.get(next(prefixes, None))
        found = found(asked) if callable(found) else found
        return found if isinstance(found, Answer) else Answer(found or "", 200 if found else 404)

    def publish(self, *names, extra=""):
        """Adds stories, and a home page that links to them. Returns the first one's path."""
        for name in names:
            self[story_path(name)] = story(name, body=extra)
        self["/"] = listing(*(path for path in self.routes if path.startswith("/2026/")))
        return story_path(names[0])

    def handle_error(self, request, address):
        """Clients hang up on purpose in these tests."""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        asked = Asked(self.command, self.path, self.headers, body, time.monotonic())
        with site.lock:
            site.log.append(asked)
            site.answering += 1
            site.most_at_once = max(site.most_at_once, site.answering)
        try:
            answer = site.answer(asked)
        finally:
            with site.lock:
                site.answering -= 1
        self._send(answer)

    do_POST = do_GET

    def _send(self, answer):
        body, headers = answer.body, {"Content-Type": "text/html; charset=utf-8"}
        if isinstance(body, dict | list):
            body, headers = json.dumps(body), {"Content-Type": "application/json"}
        body = body.encode() if isinstance(body, str) else body
        is_whole = isinstance(body, bytes)
        headers |= {"Content-Length": len(body)} if is_whole else {"Connection": "close"}
        self.send_response(answer.status)
        for name, value in (headers | answer.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        for piece in [body] if is_whole else body:
            self.wfile.write(piece)

    def log_message(self, *arguments):
        pass


def story_path(name):
    return f"/2026/03/the-story-of-{name}"


def story_text(name):
    words = random.Random(name)
    return [" ".join(words.choices(WORDS, k=40)).capitalize() + "." for _ in range(4)]


def story(name, head="", body=""):
    paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in story_text(name))
    return (
        f"<!doctype html><html><head><title>The story of {name}</title>{head}</head><body>"
        f"<article><h1>The story of {name}</h1>{paragraphs}</article>{body}</body></html>"
    )


def listing(*links, head=""):
    items = "".join(f'<li><a href="{link}">Read on</a></li>' for link in links)
    return f"<!doctype html><html><head>{head}</head><body><ul>{items}</ul></body></html>"


def redirect(to, status=301, **headers):
    return Answer("", status, {"Location": to, **headers})


def source_for(site, **fields):
    source = Source(**{"name": site.url, "address": f"{site.url}/", "delay_seconds": 0, **fields})
    save_source(source)
    return source


def crawl(source, helpers=None):
    source.refresh_from_db()
    finished = crawl_to_the_end(source, helpers)
    source.refresh_from_db()
    return finished


@pytest.fixture
def new_site(monkeypatch):
    monkeypatch.setattr(hosts, "FIRST_BACKOFF", timedelta(milliseconds=2))
    sites = []

    def start():
        sites.append(Site())
        return sites[-1]

    yield start
    for site in sites:
        site.__exit__()


@pytest.fixture
def site(new_site):
    return new_site()
