"""Limits how often a password may be tried."""

import threading
import time
from typing import NamedTuple

from girsa.console import accounts
from girsa.db.database import Connection
from girsa.errors import GirsaError

_TRIES = 8
_WITHIN_SECONDS = 600
_LONGEST_NAME = 60


class _WrongPassword(NamedTuple):
    name: str
    moment: float


_recent: list[_WrongPassword] = []
_checking = threading.Lock()


def try_password(connection: Connection, name: str, password: str) -> bool:
    """One at a time, since each check takes 64 MB."""
    kept_name = name[:_LONGEST_NAME]
    with _checking:
        forgotten_before = time.monotonic() - _WITHIN_SECONDS
        _recent[:] = [wrong for wrong in _recent if wrong.moment > forgotten_before]
        if sum(wrong.name == kept_name for wrong in _recent) >= _TRIES:
            raise GirsaError(f"there were {_TRIES} wrong passwords for this name; wait ten minutes")
        is_right = accounts.is_password(connection, name, password)
        if not is_right:
            _recent.append(_WrongPassword(kept_name, time.monotonic()))
    return is_right
