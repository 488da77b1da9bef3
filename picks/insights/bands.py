"""The scales of the charts. Each band is named by where it starts."""

from bisect import bisect
from collections.abc import Mapping

HOUR = 3600
DURATIONS = {
    0: "Under an hour",
    HOUR: "1 to 3 hours",
    3 * HOUR: "3 to 12 hours",
    12 * HOUR: "12 to 24 hours",
    24 * HOUR: "1 to 2 days",
    48 * HOUR: "2 to 7 days",
    168 * HOUR: "Over a week",
}
BY_MAGNITUDE = {0: "None", 1: "1 to 9", 10: "10 to 49", 50: "50 to 99", 100: "100 to 499"} | {
    500: "500 to 999",
    1000: "1,000 or more",
}
BY_TWENTIES = {n: f"{n} to {n + 19}" for n in range(0, 200, 20)} | {200: "200 or more"}


def band_of(value: float, scale: Mapping[int, str]) -> int:
    return max(0, bisect(list(scale), value) - 1)
