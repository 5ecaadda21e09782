"""Brings a database's schema up to date."""

from importlib.resources import files

from alembic import command
from alembic.config import Config


def alembic_config(url: str) -> Config:
    config = Config(attributes={"url": url})
    config.set_main_option("script_location", str(files("girsa_migrations")).replace("%", "%%"))
    return config


def upgrade(url: str, revision: str = "head") -> None:
    command.upgrade(alembic_config(url), revision)
