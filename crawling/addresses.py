"""Tidies URLs, and tells when two name the same article."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, quote, unquote, urlencode, urljoin, urlsplit

from core.hashing import digest

MAX_URL_LENGTH = 2_000
DEFAULT_PORTS = {"http": 80, "https": 443}
TRACKING_PARAMETER = re.compile(
    r"utm_\w+|mc_[ce]id|at_(medium|campaign)|_ga|cmp|smid|ocid|igshid|(fb|g|d|ms|y)clid",
    re.IGNORECASE,
)
ORIGIN = re.compile(r"https?://[^/?#]+")
FROM_THE_ROOT = re.compile(r"(/|//|https?://)\w")


@lru_cache(maxsize=4096)
def site_of(url: str) -> str:
    """The host without `www.`, with any unusual port. ValueError unless it is a web address."""
    parts = urlsplit(url)
    if parts.scheme not in DEFAULT_PORTS or not parts.hostname:
        raise ValueError("must be a web address that starts with http:// or https://")
    host = parts.hostname.rstrip(".").removeprefix("www.").encode("idna").decode()
    port = "" if parts.port in (None, DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
    return (f"[{host}]" if ":" in host else host) + port


def normalise(url: str) -> str:
    """One spelling for all the variants of an address that sites and sharers produce."""
    site = site_of(url)
    parts = urlsplit(url)
    # Escapes that are not UTF-8 must stay distinct, hence surrogateescape.
    path = "/".join(
        quote(unquote(segment, errors="surrogateescape"), safe="", errors="surrogateescape")
        for segment in parts.path.rstrip("/").split("/")
    )
    parameters = parse_qsl(parts.query, keep_blank_values=True, errors="surrogateescape")
    query = urlencode(
        sorted(pair for pair in parameters if not TRACKING_PARAMETER.fullmatch(pair[0])),
        errors="surrogateescape",
    )
    return f"https://{site}{path}{'?' if query else ''}{query}{_route(parts.fragment)}"


@lru_cache(maxsize=4096)
def article_key(url: str) -> str:
    return digest(normalise(url))


def resolve(base: str, reference: str) -> str | None:
    """Where a link leads, without tracking or a login in it. None unless that is a web address."""
    # Most of a page's links are on every page of its site, and do not depend on which page it is.
    if FROM_THE_ROOT.match(reference) and (origin := ORIGIN.match(base)):
        base = origin[0]
    return _resolve(base, reference)


@lru_cache(maxsize=4096)
def _resolve(base: str, reference: str) -> str | None:
    try:
        url = urljoin(base, reference.strip())
        site_of(url)
        parts = urlsplit(url)
    except ValueError:
        return None
    pairs = parts.query.split("&")
    kept = "&".join(p for p in pairs if not TRACKING_PARAMETER.fullmatch(p.partition("=")[0]))
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2], query=kept, fragment="")
    url = bare.geturl() + _route(parts.fragment)
    return url if reference.strip() and len(url) <= MAX_URL_LENGTH and url.isprintable() else None


def home_of(url: str) -> str:
    return urljoin(url, "/")


def is_placeholder(url: str) -> bool:
    """True of the address given to an article that a file names by an id alone."""
    return site_of(url).endswith(".invalid")


def _route(fragment: str) -> str:
    """Single-page sites keep the article's name in the fragment."""
    return f"#{fragment}" if fragment.startswith(("!", "/")) else ""
