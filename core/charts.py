"""Charts drawn on the server, whose numbers can also be downloaded."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.http import Http404, StreamingHttpResponse
from django.utils.text import slugify

from core.downloads import csv_download

# Told apart by people with any common kind of colour blindness (Okabe and Ito).
LINE_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#555555")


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
        if any(bar.interval for bar in self.bars):
            ends = [[bar.label, bar.value, *(bar.interval or ("", ""))] for bar in self.bars]
            return [self.label_name, self.value_name, "Low", "High"], ends
        rows: list[list[object]] = [[bar.label, bar.value, bar.note] for bar in self.bars]
        return [self.label_name, self.value_name, "Note"], rows


def chart_download(charts: Iterable[BarChart], slug: str) -> StreamingHttpResponse:
    for chart in charts:
        if chart.slug == slug:
            return csv_download(f"{slug}.csv", *chart.table())
    raise Http404


@dataclass(frozen=True)
class LineChart:
    """For charts/lines.svg, which stands alone as a file."""

    x_name: str
    y_name: str
    labels: Sequence[str]
    lines: Mapping[str, Sequence[float]]

    def drawn(self) -> dict[str, object]:
        values = [value for line in self.lines.values() for value in line]
        low, span = min(values), (max(values) - min(values)) or 1
        xs = [round(70 + 420 * at / max(1, len(self.labels) - 1)) for at in range(len(self.labels))]

        def height(value: float) -> int:
            return round(270 - 250 * (value - low) / span)

        return {
            "x_ticks": list(zip(xs, self.labels, strict=True)),
            "y_ticks": [(height(v), f"{v:.3f}") for v in (low + span * n / 4 for n in range(5))],
            "lines": [
                {
                    "name": name,
                    "colour": LINE_COLOURS[at % len(LINE_COLOURS)],
                    "points": " ".join(f"{x},{height(y)}" for x, y in zip(xs, line, strict=True)),
                    "legend_y": 30 + 22 * at,
                }
                for at, (name, line) in enumerate(self.lines.items())
            ],
        }
