"""Hashes and checks passwords."""

import hashlib
import secrets
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

_HASHER = PasswordHasher()
_SCRYPT = "scrypt$"
"""Accounts of version 0.1.0 have `scrypt$SALT$KEY`, until their next login."""


def _encoded(password: str) -> bytes:
    return password.encode(errors="replace")


def hashed(password: str) -> str:
    return _HASHER.hash(_encoded(password))


@cache
def _hash_of_no_password() -> str:
    return hashed(secrets.token_hex())


def matches(stored: str | None, password: str) -> bool:
    """Takes as long without a stored hash, so that the time does not tell who has an account."""
    if stored and stored.startswith(_SCRYPT):
        salt, _, key = stored.removeprefix(_SCRYPT).partition("$")
        tried = hashlib.scrypt(
            _encoded(password), salt=salt.encode(), n=2**16, r=8, p=2, maxmem=2**27
        )
        return secrets.compare_digest(key, tried.hex())
    try:
        return _HASHER.verify(stored or _hash_of_no_password(), _encoded(password))
    except VerificationError, InvalidHashError:
        return False


def is_outdated(stored: str) -> bool:
    return stored.startswith(_SCRYPT) or _HASHER.check_needs_rehash(stored)
