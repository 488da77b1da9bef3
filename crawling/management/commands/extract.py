import gzip
import zlib
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.commands import FileCommand
from core.errors import UserError
from core.outbound import MAX_BYTES
from core.output import add_format_argument, counted, print_json, print_table, tell
from crawling.pages.article import read_article
from crawling.pages.kinds import is_article
from crawling.pages.lists import GZIP
from crawling.pages.page import Page
from crawling.pages.walls import wall_on


class Command(FileCommand):
    help = "Reads saved HTML pages as the crawler would. Stores nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("pages", nargs="+", type=Path, metavar="PAGE", help="may be gzipped")
        add_format_argument(parser)

    def handle(self, *, pages: list[Path], **options: Any) -> None:
        rows, unread = [], 0
        for path in pages:
            try:
                record = _record(path, Page("", _contents(path)))
            except (OSError, EOFError, zlib.error, UserError) as error:
                tell(f"{path}: {getattr(error, 'strerror', None) or error}")
                unread += 1
                continue
            if options["format"] == "json":
                print_json(record)
            else:
                rows.append(_row(record))
        if rows:
            print_table(["file", "article", "published", "words", "title", "authors"], rows)
        if unread:
            raise UserError(f"{counted(unread, 'page')} could not be read.")


def _contents(path: Path) -> bytes:
    with path.open("rb") as file, gzip.open(file) as unpacked:
        body = (unpacked if file.peek(2).startswith(GZIP) else file).read(MAX_BYTES + 1)
    if len(body) > MAX_BYTES:
        raise UserError(f"a page can be {MAX_BYTES / 1e6:g} MB at most")
    return body


def _record(path: Path, page: Page) -> dict[str, Any]:
    article = read_article(page, "https://saved.invalid/")
    return {
        "file": str(path),
        "is_article": bool(article.text) and is_article(page) and not wall_on(page),
        **article.model_dump(mode="json", include={"title", "text", "published", "authors"}),
    }


def _row(record: dict[str, Any]) -> list[str]:
    return [
        record["file"],
        "yes" if record["is_article"] else "no",
        (record["published"] or "")[:10],
        f"{len(record['text'].split()):,}",
        record["title"][:60],
        ", ".join(record["authors"])[:40],
    ]
