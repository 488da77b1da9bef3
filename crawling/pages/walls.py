"""Recognises pages that stand in for the one asked for."""

import re
from urllib.parse import urlsplit

from crawling.pages.page import Page

ROBOT = "a robot check"
LOGIN = "a login"
CONSENT = "a consent page"

# A longer page is content with a banner or a form on it.
MOST_WORDS = 600
FEW_WORDS = 80
WALL_PLACES = {
    ROBOT: re.compile(r"(captcha|challenge|are-you-(a-)?(human|robot))"),
    LOGIN: re.compile(r"(wp-)?(log|sign)[-_]?[io]n|sso|auth|paywall"),
    CONSENT: re.compile(r"(collect|cookie-?|privacy-?)?(consent|wall|gate)|gdpr|guce"),
}
WALL_WORDS = {
    ROBOT: re.compile(
        r"just a moment|attention required|access denied|are you (a )?(human|robot)|captcha"
        r"|(you are|you're) (a human|human|not a (ro)?bot)|checking your browser|unusual traffic"
    ),
    LOGIN: re.compile(
        r"^(please )?(log|sign) ?in\b|(log in|sign in|subscribe|register) to (continue|read|view)"
        r"|login required|subscribers only|^anmeld|^connexion|^iniciar sesi"
    ),
    CONSENT: re.compile(
        r"before you continue|we (value|respect|care about) your privacy|we use cookies"
        r"|your privacy( choices)?$|^(cookie )?consent\b|cookie (consent|settings|wall)"
        r"|accept (all|cookies)|akzeptieren|zustimm|tout accepter"
    ),
}
CHALLENGE_MARKUP = re.compile(r"_cf_chl_opt|captcha-delivery\.com|px-captcha|_Incapsula_Resource")


def wall_at(url: str) -> str | None:
    """What a redirect to this address is likely to demand."""
    parts = urlsplit(url.lower())
    names = [(parts.hostname or "").partition(".")[0], *re.split(r"[/.]", parts.path)]
    return next((w for w, place in WALL_PLACES.items() if any(map(place.fullmatch, names))), None)


def wall_on(page: Page) -> str | None:
    words = _shown_words(page)
    if len(words) > MOST_WORDS:
        return None
    if len(words) <= FEW_WORDS and CHALLENGE_MARKUP.search(page.html):
        return ROBOT
    headings = [h.text_content().strip().lower() for h in page.tree.iter("title", "h1")]
    has_links = len(page.tree.findall(".//a[@href]")) > 10
    tells_a_story = len(words) > FEW_WORDS and (
        page.tree.find(".//article") is not None or "article:published_time" in page.meta
    )
    if tells_a_story:
        return None
    for wall, phrases in WALL_WORDS.items():
        if any(map(phrases.search, headings)):
            return wall
    if len(words) > FEW_WORDS or has_links:
        return None
    if page.tree.find(".//input[@type='password']") is not None:
        return LOGIN
    asks = page.tree.find(".//form") is not None or page.tree.find(".//button") is not None
    text = " ".join(words).lower()
    return next(
        (wall for wall, phrases in WALL_WORDS.items() if asks and phrases.search(text)), None
    )


def is_built_by_script(page: Page) -> bool:
    is_bare = len(page.tree.findall(".//a[@href]")) < 2 and len(_shown_words(page)) < 20
    return is_bare and page.tree.find(".//script") is not None


def _shown_words(page: Page) -> list[str]:
    """Up to one more than MOST_WORDS."""
    words: list[str] = []
    body = page.tree.find("body")
    for element in () if body is None else body.iter():
        own = "" if element.tag in ("script", "style", "noscript") else element.text or ""
        words += f"{own} {element.tail or ''}".split()
        if len(words) > MOST_WORDS:
            break
    return words
