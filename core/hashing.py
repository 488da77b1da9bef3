from hashlib import blake2b


def digest(text: str) -> str:
    """A 32-character key for a text. It is stored, so it must never change."""
    return blake2b(text.encode(), digest_size=16).hexdigest()
