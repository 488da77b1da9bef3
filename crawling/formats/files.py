"""Opens files, tells their formats apart, and reads them."""

import gzip
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import Any, Protocol

from core.errors import UserError
from core.output import counted, progress_bar, tell
from crawling.formats import disqus, guardian, thread_file, wxr
from crawling.formats.reading import HEAD_BYTES, BadLine, Choices, Input, Item
from crawling.formats.tables import table
from crawling.threads import Thread

GZIP = b"\x1f\x8b"
MOST_EXPANSION = 100
ALWAYS_UNPACKED_BYTES = 100_000_000


class Format(Protocol):
    def recognises(self, file: Input) -> bool: ...

    def read(self, file: Input) -> Iterator[Item]: ...


# The first to recognise a file reads it.
FORMATS: dict[str, Format] = {
    "wxr": wxr,
    "disqus": disqus,
    "guardian": guardian,
    "threads": thread_file,
    "table": table,
}


class ThreadFiles:
    """Yields the good threads and reports the bad lines, so that one bad line loses no others."""

    def __init__(
        self,
        paths: Sequence[Path],
        choices: Choices | None = None,
        report: Callable[[str], None] = tell,
        shown_as: Mapping[Path, str] | None = None,
    ) -> None:
        for path in paths:
            if not path.exists() or path.is_dir():
                raise UserError(f"{path}: there is no such file.")
        self.paths = paths
        self.choices = choices or Choices()
        self.bad_lines = 0
        self._report = report
        self._shown_as = shown_as or {}

    def __iter__(self) -> Iterator[Thread]:
        found_any = False
        with progress_bar() as progress:
            # A table of articles is read before the tables that refer to it.
            for path in sorted(self.paths, key=lambda path: not self._lists_articles(path)):
                with self._opened(path) as (file, raw):
                    bar = progress.add_task(file.path.name, total=path.stat().st_size or None)
                    item, articles_known = None, len(self.choices.articles)
                    for item in _format_of(file).read(file):
                        if isinstance(item, BadLine):
                            self.bad_lines += 1
                            self._report(str(item))
                        else:
                            found_any = True
                            yield item
                        if raw.seekable():
                            progress.update(bar, completed=raw.tell())
                if item is None and len(self.choices.articles) == articles_known:
                    self._report(f"{file.path} is empty, or holds nothing that is published.")
        if self.choices.articles and not found_any and not self.bad_lines:
            raise UserError("This lists articles only. Import it together with their comments.")

    def fail_if_any_were_bad(self) -> None:
        if self.bad_lines:
            raise UserError(f"{counted(self.bad_lines, 'line')} could not be read.")

    def _lists_articles(self, path: Path) -> bool:
        if len(self.paths) > 1 and path.is_file():
            with self._opened(path) as (file, _), suppress(UserError):
                return _format_of(file) is table and table.lists_articles(file)
        return False

    def _opened(self, path: Path) -> AbstractContextManager[tuple[Input, BufferedReader]]:
        return opened(path, Path(self._shown_as.get(path, path)), self.choices)


@contextmanager
def opened(path: Path, shown_as: Path, choices: Choices) -> Iterator[tuple[Input, BufferedReader]]:
    """The file as formats read it, and its raw bytes, which show how far the reading has got."""
    with path.open("rb", buffering=0) as unbuffered:
        raw: BufferedReader[Any] = BufferedReader(unbuffered, HEAD_BYTES)
        is_packed = raw.peek(2).startswith(GZIP)
        stream = BufferedReader(_Unpacked(shown_as, raw), HEAD_BYTES) if is_packed else raw
        yield Input(shown_as, stream, choices), raw


class _Unpacked(gzip.GzipFile):
    def __init__(self, path: Path, packed: BufferedReader) -> None:
        super().__init__(fileobj=packed)
        self._path = path
        size = Path(packed.name).stat().st_size
        self._left = max(ALWAYS_UNPACKED_BYTES, MOST_EXPANSION * size) if size else float("inf")

    def readinto(self, buffer: Any) -> int:
        try:
            length = super().readinto(buffer)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise UserError(f"{self._path} is damaged or cut off; download it again.") from None
        self._left -= length
        if self._left < 0:
            raise UserError(f"{self._path} unpacks to over {MOST_EXPANSION} times its size.")
        return length


def _format_of(file: Input) -> Format:
    return next(one for one in FORMATS.values() if one.recognises(file))
