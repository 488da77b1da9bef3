"""Encrypts what must be read back later, so that a copy of the database alone gives nothing."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet
from django.utils.crypto import salted_hmac


def encrypt(plain: bytes) -> str:
    return _cipher().encrypt(plain).decode()


def decrypt(token: str) -> bytes:
    return _cipher().decrypt(token)


def _cipher() -> Fernet:
    key = salted_hmac("iicon.encryption", "", algorithm="sha256").digest()
    return Fernet(urlsafe_b64encode(key))
