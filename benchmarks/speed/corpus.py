"""Thread files of any size, made from the sentences of real comments and articles."""

import json
import random
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from crawling.formats.files import ThreadFiles
from ranking.text.segments import sentences_of

Record = dict[str, Any]

SETS = ("c3", "globe", "nyt-2014", "nyt-2015", "yahoo")
LAST_DAY = datetime(2026, 6, 1, tzinfo=UTC)
ARTICLES_A_DAY = 40
COMMENTERS = 60_000


class Corpus:
    def __init__(self, data: Path, seed: int = 1) -> None:
        threads = list(ThreadFiles([data / f"{name}.jsonl" for name in SETS]))
        self.real_texts = [comment.text for one in threads for comment in one.comments]
        self._shapes = [len(sentences_of(text)) for text in self.real_texts]
        self._said = [s for text in self.real_texts for s in sentences_of(text)]
        self._written = [s for one in threads for s in sentences_of(one.text)]
        self._titles = [one.title for one in threads if one.title]
        self._random = random.Random(seed)

    def comment_text(self) -> str:
        """As long as a real one, and in nearly every case new."""
        length = max(1, self._random.choice(self._shapes))
        return " ".join(self._random.choices(self._said, k=length))

    def thread(self, name: object, comments: int, words: int = 600, age: int = 0) -> Record:
        published = LAST_DAY - timedelta(days=age / ARTICLES_A_DAY)
        paragraphs: list[str] = []
        while words > 0:
            paragraphs.append(" ".join(self._random.choices(self._written, k=3)))
            words -= len(paragraphs[-1].split())
        return {
            "url": url_of(name),
            "title": self._random.choice(self._titles),
            "text": "\n\n".join(paragraphs),
            "published": published.isoformat(),
            "comments": [self._comment(number, published) for number in range(1, comments + 1)],
        }

    def newsroom(self, articles: int, comments: int, name: str = "story") -> Iterator[Record]:
        """Oldest first. As on a real site, most threads are short and a few are long."""
        weights = [self._random.lognormvariate(0, 1) for _ in range(articles)]
        total, so_far, made = sum(weights), 0.0, 0
        for number, weight in enumerate(weights):
            so_far += weight
            length = round(comments * so_far / total) - made
            made += length
            yield self.thread(f"{name}-{number}", length, age=articles - number)

    def _comment(self, number: int, published: datetime) -> Record:
        chance, author = self._random.random, self._random.randrange(COMMENTERS)
        return {
            "id": str(number),
            "parent": str(int(chance() * number)) if chance() < 0.4 else None,
            "author": f"u{author}",
            "name": f"Reader {author}",
            "text": self.comment_text(),
            "posted": (published + timedelta(minutes=3 * number)).isoformat(),
            "up": int(chance() ** 4 * 50),
            "pick": chance() < 0.01,
        }


def url_of(name: object) -> str:
    return f"https://news.example/{name}"


def write(path: Path, threads: Iterable[Record]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(thread, ensure_ascii=False) + "\n" for thread in threads)
    return path
