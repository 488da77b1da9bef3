"""Times, counts and yes-or-no as people and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from crawling.threads import MAX_VOTES

NUMERIC_DATE = re.compile(r"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
YEAR_FIRST = re.compile(r"(\d{4})[/.-](\d\d?)[/.-](\d\d?)(?!\d)")
CLOCK = re.compile(r",? ?(\d\d?):(\d\d)(?::(\d\d))? ?([ap]m)?|", re.IGNORECASE)
NUMBER = re.compile(r"\d+([.,]\d+)?")
GROUPED = re.compile(r"\d{1,3}([,. '\u2019\xa0\u202f])\d{3}(\1\d{3})*(?=([.,]0{1,2})?$)")
WHOLE = re.compile(r"\+?(\d+)([.,]0+)?")
EXPONENT = re.compile(r"(\d)[.,]?(\d{0,14})E\+(\d\d?)", re.IGNORECASE)
SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
YES = frozenset("1 1.0 true t yes y x \u2713 wahr ja vrai oui verdadero sí si".split())
NO = frozenset("0 0.0 false f no n falsch nein faux non falso".split())


class DateOrder(StrEnum):
    UNKNOWN = ""
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class AmbiguousDate(ValueError):
    pass


def order_shown_by(spelling: str) -> DateOrder:
    if match := NUMERIC_DATE.match(spelling):
        if int(match[3]) > 12:
            return DateOrder.MONTH_FIRST
        if int(match[1]) > 12 or match[2] == ".":
            return DateOrder.DAY_FIRST
    return DateOrder.UNKNOWN


def is_ambiguous(spelling: str) -> bool:
    match = NUMERIC_DATE.match(spelling)
    return bool(match and int(match[1]) != int(match[3]) and not order_shown_by(spelling))


def time_in(spelling: str, order: DateOrder) -> datetime:
    """UTC unless it says otherwise. Raises ValueError, as it does for "yesterday"."""
    if not order and is_ambiguous(spelling):
        raise AmbiguousDate(spelling)
    with suppress(ValueError, OverflowError, OSError):
        if moment := _time_in(spelling, order or order_shown_by(spelling)):
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    raise ValueError("is not a date")


def count_in(spelling: str) -> int:
    """A count is whole, so in 1.234 the point can only group thousands."""
    if EXPONENT.fullmatch(spelling):
        spelling = f"{float(spelling.replace(',', '.')):.2f}"
    if grouped := GROUPED.match(spelling):
        spelling = grouped[0].replace(grouped[1], "")
    whole = WHOLE.fullmatch(spelling[:30])
    if not whole or int(whole[1]) > MAX_VOTES:
        raise ValueError("is not a whole number from 0")
    return int(whole[1])


def without_exponent(spelling: str) -> str:
    """1.234E+03 is 1234. Where digits were lost, as in 1.2E+03, it is left as it is."""
    match = EXPONENT.fullmatch(spelling)
    if not match or len(match[2].rstrip("0")) > int(match[3]) or len(match[2]) < int(match[3]):
        return spelling
    return match[1] + match[2][: int(match[3])]


def truth_in(spelling: str) -> bool:
    if spelling.lower() not in YES | NO:
        raise ValueError("is neither yes nor no")
    return spelling.lower() in YES


def _time_in(spelling: str, order: DateOrder) -> datetime | None:
    if NUMBER.fullmatch(spelling):
        return _time_from_number(spelling)
    with suppress(ValueError):
        return datetime.fromisoformat(spelling)
    if match := NUMERIC_DATE.match(spelling):
        day, month, year = int(match[1]), int(match[3]), int(match[4])
        if order == DateOrder.MONTH_FIRST:
            day, month = month, day
        year += 0 if year > 99 else 2000 if year < 70 else 1900
    elif match := YEAR_FIRST.match(spelling):
        year, month, day = map(int, match.groups())
    else:
        return _time_in_words(spelling)
    midnight, rest = datetime(year, month, day, tzinfo=UTC), spelling[match.end() :]
    # dateparser would do this too, but at a thousandth of the speed.
    if not (clock := CLOCK.fullmatch(rest)):
        return _time_in_words(f"{midnight:%Y-%m-%d} {rest}")
    hour, minute, second = (int(part or 0) for part in clock.groups()[:3])
    if clock[4]:
        hour = hour % 12 + (12 if clock[4].lower() == "pm" else 0)
    return midnight.replace(hour=hour, minute=minute, second=second)


def _time_from_number(spelling: str) -> datetime | None:
    number = float(spelling.replace(",", "."))
    if 20_000 < number < 80_000:
        return SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if number >= 1e8:
        return datetime.fromtimestamp(number / 1000 if number >= 1e11 else number, UTC)
    return datetime.fromisoformat(spelling) if len(spelling) == 8 else None


def _time_in_words(spelling: str) -> datetime | None:
    if len(spelling) > 80 or len(re.findall(r"\d+", spelling)) < 2:
        return None
    import dateparser

    return dateparser.parse(
        spelling,
        languages=["en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "pl"],
        settings={"PARSERS": ["absolute-time"], "STRICT_PARSING": True, "TIMEZONE": "UTC"},
    )
