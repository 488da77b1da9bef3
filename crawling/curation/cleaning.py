"""Normalises one text. Every pattern here runs in time linear in the text."""

import re
import unicodedata
from urllib.parse import unquote

from crawling.curation.remembering import remembered

# The look-behinds make a match start at the beginning of a run, not at each of its characters.
URL = re.compile(r"(?:https?://|(?<![\w.@-])www\.)[^\s<>\"]+", re.IGNORECASE)
EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+")
TAG = re.compile(r"(?<![\w@])@[^\W\d][\w-]*+(?:\.[\w-]++)*[:,]?")
PATH_WORD = re.compile(r"[^\W_]+")
PATH_NOISE = frozenset(
    "amp article articles asp aspx htm html index jsp news pdf php story watch wiki www".split()
)
# Joiners (U+200C, U+200D) stay: Persian and Indic spelling needs them.
INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffd]"
)
VARIANTS = (
    (re.compile("[\u2018\u2019\u201a\u201b\u2032\u2039\u203a`\u00b4]"), "'"),
    (re.compile("[\u201c\u201d\u201e\u201f\u2033\u00ab\u00bb]|''"), '"'),
    (re.compile("[\u2010\u2011\u2012\u2013\u2212]"), "-"),
    (re.compile("[\u2014\u2015]|-{2,}"), " - "),
)
DECORATION = re.compile(r"[*~^|\\{}]+|[=#_]{2,}|(?<![^\W_])_|_(?![^\W_])|\( ?\)|\[ ?\]|< ?>")
REPEATED_MARK = re.compile(r"([!?,;:])[!?,;:]+")
LONG_ELLIPSIS = re.compile(r"\.{4,}")


@remembered
def clean(text: str) -> str:
    if not text.isascii() or not text.isprintable():
        text = INVISIBLE.sub("", text)
    for variant, plain in VARIANTS:
        text = variant.sub(plain, text)
    text = URL.sub(_path_keywords, unicodedata.normalize("NFKC", text))
    if "@" in text:
        text = TAG.sub("", EMAIL.sub("", text))
    text = LONG_ELLIPSIS.sub("...", REPEATED_MARK.sub(r"\1", DECORATION.sub(" ", text)))
    return tidy(text)


def tidy(text: str) -> str:
    """Single spaces, a paragraph a line, and no line of punctuation alone."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(line for line in lines if PATH_WORD.search(line))


def _path_keywords(match: re.Match[str]) -> str:
    url = match[0].rstrip(".,;:!?)]'")
    path = re.split("[?#]", url.split("://")[-1])[0].partition("/")[2]
    keywords = [
        word
        for word in PATH_WORD.findall(unquote(path))
        if len(word) > 1 and word.isalpha() and word.lower() not in PATH_NOISE
    ]
    return " " + " ".join(keywords) + match[0][len(url) :]
