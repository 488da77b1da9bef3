"""How well saved pages are read: python -m benchmarks.pages FOLDER."""

import gzip
import json
import re
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from crawling.pages.article import read_article
from crawling.pages.kinds import is_article
from crawling.pages.page import Page
from crawling.pages.walls import wall_on


@dataclass(frozen=True)
class Saved:
    url: str
    body: bytes
    text: str = ""


def saved_pages(folder: Path) -> tuple[list[Saved], list[Saved]]:
    """The articles and the listings."""

    def saved(url: str | None, name: str, text: str = "") -> Saved:
        return Saved(url or "", gzip.decompress((folder / name).read_bytes()), text)

    def index(name: str) -> dict:
        return json.loads((folder / name).read_text())

    articles = [
        saved(truth["url"], f"articles/{key}.html.gz", truth["articleBody"])
        for key, truth in index("articles/truth.json").items()
    ] + [
        saved(about["url"], f"fundus/{country}/{name}")
        for country in ("uk", "us")
        for name, about in index(f"fundus/{country}/meta.info.json").items()
        if (folder / "fundus" / country / name).exists()
    ]
    return articles, [
        saved(e["url"], f"listings/{e['file']}") for e in index("listings/index.json")
    ]


def body_f1(articles: list[Saved]) -> float:
    """Of mean precision and mean recall, over runs of four words."""
    precisions, recalls = [], []
    for saved in (saved for saved in articles if saved.text):
        found = _shingles(read_article(Page(saved.url, saved.body), "https://a.example/").text)
        true = _shingles(saved.text)
        precisions += [(found & true).total() / found.total()] if found else []
        recalls.append((found & true).total() / true.total())
    precision, recall = fmean(precisions), fmean(recalls)
    return 2 * precision * recall / (precision + recall)


def taken_for_articles(pages: list[Saved], *, with_address: bool) -> int:
    parsed = (Page(saved.url if with_address else "", saved.body) for saved in pages)
    return sum(is_article(page) and not wall_on(page) for page in parsed)


def _shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[at : at + 4]) for at in range(max(1, len(words) - 3)) if words)


if __name__ == "__main__":
    articles, listings = saved_pages(Path(sys.argv[1]))
    print(f"Body F1: {body_f1(articles):.3f}")
    for known in (True, False):
        right = taken_for_articles(articles, with_address=known)
        wrong = taken_for_articles(listings, with_address=known)
        print(
            f"{'With' if known else 'Without'} the address: {right} of {len(articles)} articles, "
            f"{len(listings) - wrong} of {len(listings)} listings"
        )
