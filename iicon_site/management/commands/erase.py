from argparse import ArgumentParser
from typing import Any

from core.commands import DatabaseCommand
from core.errors import UserError
from core.output import counted, print_table, tell
from crawling.erasure import finding
from crawling.erasure.erasing import ask_to_erase, erase_commenters
from crawling.models import Source

EXCERPT_LENGTH = 60


class Command(DatabaseCommand):
    help = "Removes a commenter's name and words for good, and keeps them from coming back."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("who", type=str.strip, help="a name, platform id or pseudonym")
        parser.add_argument("--source", metavar="NAME", help="look in this source only")
        parser.add_argument("--yes", action="store_true", help="erase; otherwise it only shows")

    def handle(self, *, who: str, source: str | None, yes: bool, **options: Any) -> None:
        sources = Source.objects.filter(name=source) if source else Source.objects.all()
        if source and not sources:
            raise UserError(f"There is no source named {source!r}.")
        if not who or not (found := finding.called(who, sources)):
            raise UserError(f"No commenter is called {who!r}. A watch-only source keeps no names.")
        print_table(["pseudonym", "source", "name", "comments", "latest"], map(_row, found))
        if not yes:
            tell("Nothing was erased. Add --yes to erase, which cannot be undone.")
            return
        if len(found) > 1:
            raise UserError("Several commenters match, so none was erased. Give one's pseudonym.")
        ask_to_erase([found[0].mark], "the shell")
        erase_commenters.work(0)
        tell(f"Erased {counted(found[0].comments, 'comment')}.")
        tell("The workers now send withdrawals, drop the vectors and update any corpus store.")


def _row(commenter: finding.Commenter) -> list[str]:
    latest = commenter.latest
    about = [latest.author, latest.article.source.name, latest.name]
    return [*about, f"{commenter.comments:,}", latest.text[:EXCERPT_LENGTH]]
