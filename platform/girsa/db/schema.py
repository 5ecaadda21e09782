"""Brings a database's schema up to date, by running Alembic on the package `girsa_migrations`."""

from importlib.resources import files

from alembic import command
from alembic.config import Config


def upgrade(url: str, revision: str = "head") -> None:
    config = Config(attributes={"url": url})
    # Alembic takes a percent sign in an option for the start of a variable.
    location = str(files("girsa_migrations")).replace("%", "%%")
    config.set_main_option("script_location", location)
    command.upgrade(config, revision)
