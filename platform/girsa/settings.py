"""Settings, read from GIRSA_* environment variables."""

import os
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

ROOT_HOME = Path("/var/lib/girsa")
"""Girsa's home folder for the user root."""


def _default_home() -> Path:
    # PostgreSQL will not run as root, and no other user can enter root's home folder.
    return ROOT_HOME if os.geteuid() == 0 else user_data_path("girsa")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GIRSA_", env_ignore_empty=True)

    home: Path = Field(default_factory=_default_home)
    """The folder for the local server, logs and caches."""
    database_url: str | None = None
    """A shared server. Without it, the local one is used."""
    broker_url: str | None = None
    """A broker for Celery. Without it, the queue is in the database."""
    workers: int | None = Field(default=None, ge=1)
    """The number of worker processes on this machine. Without it, there is one for each core."""
    chunk_timeout: float = Field(default=3600, gt=0)
    """The seconds that a chunk may take."""

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().resolve()

    def environment(self) -> dict[str, str]:
        """The environment in which a child process has these settings."""
        values = self.model_dump(exclude_none=True)
        variables = {f"GIRSA_{name.upper()}": str(value) for name, value in values.items()}
        return os.environ | variables
