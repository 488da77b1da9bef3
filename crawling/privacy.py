"""What is kept about the person who wrote a comment."""

import re
from collections.abc import Iterable
from functools import cache
from hmac import HMAC
from uuid import UUID

from django.conf import settings
from django.utils.crypto import salted_hmac

from crawling.curation.cleaning import EMAIL
from crawling.models import Source

PSEUDONYM = re.compile(r"reader-[0-9a-f]{24}")
# Some platforms show a guest's IP address for want of a name.
IP_ADDRESS = re.compile(r"\d{1,3}(\.\d{1,3}){3}|[0-9a-f]{0,4}(:[0-9a-f]{0,4}){3,7}", re.IGNORECASE)


def pseudonym(source: Source, author: str) -> str:
    """One that comes back in an export is kept as it is."""
    if not author or PSEUDONYM.fullmatch(author):
        return author
    keyed = _keyed_hash(source.pseudonym_salt, settings.SECRET_KEY).copy()
    keyed.update(author.encode())
    return f"reader-{keyed.hexdigest()[:24]}"


def pseudonyms(source: Source, voters: Iterable[str] | None) -> list[str] | None:
    return [pseudonym(source, voter) for voter in voters or () if voter] or None


def display_name(source: Source, name: str) -> str:
    if not source.ours or EMAIL.search(name) or IP_ADDRESS.fullmatch(name):
        return ""
    return name


@cache
def _keyed_hash(salt: UUID, secret: str) -> HMAC:
    return salted_hmac(f"iicon.pseudonym.{salt}", "", secret, algorithm="sha256")
