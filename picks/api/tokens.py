"""A token belongs to one source. Only its hash is stored."""

import secrets
from hashlib import sha256

from django.contrib.auth.models import User

from crawling.models import Source
from picks.models import ApiToken


def issue_token(source: Source, owner: User, name: str, may_decide: bool) -> str:
    secret = f"iicon_{secrets.token_urlsafe(32)}"
    source.tokens.create(owner=owner, name=name, may_decide=may_decide, hashed=_hashed(secret))
    return secret


def token_for(secret: str) -> ApiToken | None:
    """It works only while its owner is an admin."""
    tokens = ApiToken.objects.select_related("source", "owner")
    return tokens.filter(
        hashed=_hashed(secret), owner__is_active=True, owner__is_superuser=True
    ).first()


def _hashed(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
