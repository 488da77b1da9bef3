import sys
from typing import Any

from core.commands import DatabaseCommand
from core.output import progress_bar
from crawling.formats.thread_file import thread_line
from crawling.models import Article
from crawling.store import stored_threads


class Command(DatabaseCommand):
    help = "Writes every stored thread to standard output as a thread file."

    def handle(self, **options: Any) -> None:
        with progress_bar(beside_results=True) as progress:
            total = Article.objects.count()
            for thread in progress.track(stored_threads(), total, description="Exporting"):
                # Bytes, so that the file is UTF-8 whatever the locale.
                sys.stdout.buffer.write(thread_line(thread).encode())
