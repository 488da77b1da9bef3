import re
from argparse import ArgumentParser, ArgumentTypeError


def add_language_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--language",
        type=_argument,
        default="",
        metavar="CODE",
        help="the threads' language, such as en or de (default: detected for each thread)",
    )


def language_code(typed: str) -> str:
    match = re.fullmatch(r"([a-z]{2})([-_]\w+)?|", typed.strip().lower())
    if not match:
        raise ValueError(f"{typed!r} is not a two-letter language code, such as en or de")
    return match[1] or ""


def _argument(typed: str) -> str:
    try:
        return language_code(typed)
    except ValueError as error:
        raise ArgumentTypeError(error) from None
