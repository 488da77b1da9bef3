"""The annotators' guide. Saving makes a new version, so the old labels' guide can still be read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.db import transaction

from annotation.models import Guide

LINE = re.compile(r"(# |> )?(?:(-1|\d) {2})?(.*)")


@dataclass(frozen=True)
class Line:
    kind: str
    label: str
    text: str


def latest_guide() -> Guide:
    if guide := Guide.objects.order_by("version").last():
        return guide
    text = Path(__file__).with_name("guide.txt").read_text(encoding="utf-8")
    return Guide.objects.get_or_create(version=1, defaults={"text": text.strip()})[0]


@transaction.atomic
def revise(text: str, author: str) -> None:
    latest, text = latest_guide(), text.replace("\r\n", "\n")
    if text != latest.text:
        Guide.objects.create(version=latest.version + 1, text=text, written_by=author)


def lines_of(guide: Guide) -> Iterator[Line]:
    for typed in guide.text.splitlines():
        if typed.strip() and (match := LINE.match(typed)):
            kind = {"# ": "heading", "> ": "example"}.get(match[1], "step" if match[2] else "text")
            yield Line(kind, match[2] or "", match[3])
