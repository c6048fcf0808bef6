"""The secrets of issued tokens. They are random and long, so a plain hash keeps them safe."""

import hashlib
import re
import secrets

PREFIX = b"mt_"
_SHAPE = re.compile(PREFIX + rb"[0-9a-f]{48}")


def new_secret() -> str:
    return f"mt_{secrets.token_hex(24)}"


def looks_issued(secret: bytes) -> bool:
    return _SHAPE.fullmatch(secret) is not None


def digest(secret: bytes) -> bytes:
    """Digests are compared, so that the time taken does not even tell a secret's length."""
    return hashlib.sha256(secret).digest()
