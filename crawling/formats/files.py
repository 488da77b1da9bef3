"""Reads the files named on a command line."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from core.errors import UserError
from core.output import counted, progress_bar, tell
from crawling.formats.thread_file import BadLine, read_threads
from crawling.threads import Thread


class ThreadFiles:
    """Yields the good threads and reports the bad lines, so that one bad line loses no others."""

    def __init__(self, paths: Sequence[Path]) -> None:
        for path in paths:
            if not path.exists() or path.is_dir():
                raise UserError(f"{path}: there is no such file.")
        self.paths = paths
        self.bad_lines = 0

    def __iter__(self) -> Iterator[Thread]:
        with progress_bar() as progress:
            for path in self.paths:
                with path.open("rb") as stream:
                    bar = progress.add_task(path.name, total=path.stat().st_size or None)
                    item = None
                    for item in read_threads(path, stream):
                        if isinstance(item, BadLine):
                            self.bad_lines += 1
                            tell(str(item))
                        else:
                            yield item
                        if stream.seekable():
                            progress.update(bar, completed=stream.tell())
                if item is None:
                    tell(f"{path} is empty.")

    def fail_if_any_were_bad(self) -> None:
        if self.bad_lines:
            raise UserError(f"{counted(self.bad_lines, 'line')} could not be read.")
