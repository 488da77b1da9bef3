"""Credits words that several comments share to the one that wrote them."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from crawling.curation.cleaning import tidy
from crawling.curation.runs import Run, cut_runs, runs_of, words_of
from crawling.threads import Comment

# "> 50% of them" is a comparison, not a quotation.
QUOTED_LINE = re.compile(r"^>(?! ?=? ?[\d$£€]).*$", re.MULTILINE)
QUOTATION = re.compile(r'"([^"\n]+)"')
SHORTEST_QUOTATION = 3

# The lowest claim owns a run: (inside quotation marks, hidden, time posted, depth of reply).
Claim = tuple[bool, bool, float, int]


def without_quotes(comments: Sequence[Comment], texts: Sequence[str]) -> list[str]:
    parents = {comment.parent for comment in comments}
    said = {c.id: _spaced(text) for c, text in zip(comments, texts, strict=True) if c.id in parents}
    texts = [
        _without_marked_quotes(text, said.get(comment.parent or "", ""))
        if comment.parent != comment.id
        else text
        for comment, text in zip(comments, texts, strict=True)
    ]
    runs = list(map(runs_of, texts))
    users = Counter(chain.from_iterable(map(set, runs)))
    used_twice = {run for run, count in users.items() if count > 1}
    depths = _reply_depths(comments)
    # A time says who was first only if every comment has one.
    dated = all(comment.posted for comment in comments)

    claims: list[dict[Run, Claim]] = []
    best: dict[Run, Claim] = {}
    for comment, text, own in zip(comments, texts, runs, strict=True):
        shared = used_twice.intersection(own)
        quoted = _quoted_runs(text) if shared else set()
        posted = comment.posted.timestamp() if dated and comment.posted else math.inf
        standing = (not comment.is_visible, posted, depths[comment.id])
        claims.append({run: (run in quoted, *standing) for run in shared})
        for run, claim in claims[-1].items():
            best[run] = min(claim, best.get(run, claim))

    return [
        cut_runs(text, (at for at, run in enumerate(own) if run in mine and mine[run] > best[run]))
        if mine
        else text
        for text, own, mine in zip(texts, runs, claims, strict=True)
    ]


def _without_marked_quotes(text: str, parent_said: str) -> str:
    def unless_from_parent(quotation: re.Match[str]) -> str:
        words = _spaced(quotation[1])
        from_parent = len(words.split()) >= SHORTEST_QUOTATION and words in parent_said
        return "" if from_parent else quotation[0]

    unquoted = QUOTED_LINE.sub("", QUOTATION.sub(unless_from_parent, text))
    return text if unquoted == text else tidy(unquoted)


def _spaced(text: str) -> str:
    """A form in which `in` finds whole words only, whatever their case and punctuation."""
    return f" {' '.join(words_of(text))} "


def _quoted_runs(text: str) -> set[Run]:
    return {run for quotation in QUOTATION.findall(text) for run in runs_of(quotation)}


def _reply_depths(comments: Sequence[Comment]) -> dict[str, int]:
    parents = {comment.id: comment.parent for comment in comments}
    depths: dict[str, int] = {}
    for comment in comments:
        chain: list[str] = []
        current: str | None = comment.id
        while current in parents and current not in depths:
            depths[current] = 0  # Marks it as seen, which ends a cycle.
            chain.append(current)
            current = parents[current]
        for depth, link in enumerate(reversed(chain), start=depths.get(current or "", -1) + 1):
            depths[link] = depth
    return depths
