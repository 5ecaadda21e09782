"""Settings, read from GIRSA_* environment variables."""

import os
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

ROOT_HOME = Path("/var/lib/girsa")


def _default_home() -> Path:
    # PostgreSQL will not run as root, and no other user can enter root's home folder.
    return ROOT_HOME if os.geteuid() == 0 else user_data_path("girsa")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GIRSA_", env_ignore_empty=True)

    home: Path = Field(default_factory=_default_home)
    database_url: str | None = None
    broker_url: str | None = None
    workers: int | None = Field(default=None, ge=1)
    chunk_timeout: float = Field(default=3600, gt=0)

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().resolve()

    def environment(self) -> dict[str, str]:
        """The environment in which a child process has these settings."""
        own = self.model_dump(exclude_none=True)
        return os.environ | {f"GIRSA_{name.upper()}": str(value) for name, value in own.items()}
