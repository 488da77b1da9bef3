"""The Marrow Bay Courier: a fictional newspaper, written by a language model for the demo."""

import tomllib
from pathlib import Path

from crawling.threads import Thread

NAME = "The Marrow Bay Courier (fictional)"


def sample_threads() -> list[Thread]:
    return [
        Thread.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))
        for path in sorted(Path(__file__).parent.glob("*.toml"))
    ]
