"""Tells when two URLs name the same article."""

import re
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from core.hashing import digest

DEFAULT_PORTS = {"http": 80, "https": 443}
TRACKING_PARAMETER = re.compile(
    r"utm_\w+|mc_[ce]id|at_(medium|campaign)|_ga|cmp|smid|ocid|igshid|(fb|g|d|ms|y)clid",
    re.IGNORECASE,
)


def site_of(url: str) -> str:
    """The URL's host without `www.`. Raises ValueError unless it is a web address."""
    parts = urlsplit(url)
    if parts.scheme not in DEFAULT_PORTS or not parts.hostname:
        raise ValueError("must be a web address that starts with http:// or https://")
    return parts.hostname.rstrip(".").removeprefix("www.").encode("idna").decode()


def normalise(url: str) -> str:
    """One spelling for all the variants of an address that sites and sharers produce."""
    host = site_of(url)
    parts = urlsplit(url)
    if ":" in host:
        host = f"[{host}]"
    port = "" if parts.port in (None, DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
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
    # Single-page sites keep the article's name in the fragment.
    route = f"#{parts.fragment}" if parts.fragment.startswith(("!", "/")) else ""
    return f"https://{host}{port}{path}{'?' if query else ''}{query}{route}"


def article_key(url: str) -> str:
    return digest(normalise(url))
