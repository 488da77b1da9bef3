import re

BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


def paragraphs_of(text: str) -> list[str]:
    """The models and the pages both number paragraphs by this."""
    return [paragraph.strip() for paragraph in BLANK_LINE.split(text) if paragraph.strip()]
