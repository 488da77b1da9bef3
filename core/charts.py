"""Charts drawn on the server, whose numbers can also be downloaded."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from django.http import Http404, StreamingHttpResponse
from django.utils.text import slugify

from core.spreadsheets import csv_download


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    note: str = ""
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class BarChart:
    title: str
    label_name: str
    value_name: str
    bars: Sequence[Bar]
    note: str = ""
    number_format: str = ",.0f"
    # Where a bar is full. By default, at the largest value.
    most: float | None = None
    template = "charts/bars.html"

    @property
    def slug(self) -> str:
        return slugify(self.title)

    def drawn(self) -> Iterator[dict[str, object]]:
        most = self.most or max((bar.value for bar in self.bars), default=0) or 1
        for bar in self.bars:
            ends = [
                f"{100 * max(0, end) / most:.2f}%" for end in (bar.value, *(bar.interval or ()))
            ]
            yield {"bar": bar, "shown": format(bar.value, self.number_format), "ends": ends}

    def table(self) -> tuple[list[str], list[list[object]]]:
        rows: list[list[object]] = [[bar.label, bar.value, bar.note] for bar in self.bars]
        return [self.label_name, self.value_name, "Note"], rows


def chart_download(charts: Iterable[BarChart], slug: str) -> StreamingHttpResponse:
    for chart in charts:
        if chart.slug == slug:
            return csv_download(f"{slug}.csv", *chart.table())
    raise Http404
