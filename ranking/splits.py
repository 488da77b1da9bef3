"""Splits by article. An article's side depends on its key alone, so new data moves none."""

from core.hashing import digest

SHORT_KEY = 10


def fold_of(article_key: str, folds: int, seed: int = 0) -> int:
    return int(_position(article_key, seed) * folds)


def is_held_out(article_key: str, share: float, seed: int = 0) -> bool:
    return _position(article_key, seed) < share


def _position(article_key: str, seed: int) -> float:
    return int(digest(f"{seed} {article_key}")[:8], 16) / 16**8
