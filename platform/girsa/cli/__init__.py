"""The `girsa` command. Each subcommand imports what it needs only when it runs."""

import logging
import os
import sys
from typing import Annotated

import typer
lazy import psycopg
lazy from pydantic import ValidationError

from girsa import plugins
from girsa.cli import (
    db,
    doctor,
    evaluate,
    export,
    fetch,
    import_,
    jobs,
    language,
    refresh,
    remove,
    review,
    run,
    search,
    serve,
    sql,
    user,
)
from girsa.errors import GirsaError
lazy from girsa.demo import demo_url


def _choose_database(
    demo: Annotated[bool, typer.Option("--demo", help="Use the database of `girsa demo`.")] = False,
) -> None:
    if demo:
        os.environ["GIRSA_DATABASE_URL"] = demo_url()


def _application() -> typer.Typer:
    app = typer.Typer(
        help="A corpus platform for Hebrew manuscripts.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_choose_database)
    app.command("import")(import_.import_files)
    for command in (
        fetch.fetch,
        language.language,
        remove.remove,
        run.run,
        refresh.refresh,
        search.search,
        sql.sql,
        export.export,
        evaluate.evaluate,
        serve.serve,
        doctor.doctor,
    ):
        app.command()(command)
    app.add_typer(jobs.app, name="jobs")
    app.add_typer(review.app, name="review")
    app.add_typer(user.app, name="user")
    app.add_typer(db.app, name="db")
    _add_plugin_commands(app)
    return app


def _add_plugin_commands(app: typer.Typer) -> None:
    """A name with a dot, such as `train.style`, adds a subcommand to a group."""
    for full_name in plugins.installed("command"):
        command = plugins.load("command", full_name)
        group_name, _, name = full_name.rpartition(".")
        groups = {group.name: group.typer_instance for group in app.registered_groups}
        parent = groups.get(group_name) if group_name else app
        if parent is None:
            raise GirsaError(f"the command {full_name!r} names a group that does not exist")
        if isinstance(command, typer.Typer):
            parent.add_typer(command, name=name)
        else:
            parent.command(name)(command)


def _explanation(error: Exception) -> str | None:
    """One line for what the user can put right. A fault of Girsa's keeps its traceback."""
    if isinstance(error, GirsaError | OSError):
        return str(error)
    if isinstance(error, psycopg.OperationalError):
        return f"the database failed: {str(error).splitlines()[0]}"
    if isinstance(error, ValidationError) and error.title == "Settings":
        faults = [(str(fault["loc"][0]).upper(), fault["msg"]) for fault in error.errors()]
        return "; ".join(f"GIRSA_{setting}: {message}" for setting, message in faults)
    return None


def main() -> None:
    logger = logging.getLogger("girsa")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        _application()(prog_name="girsa")
    except BrokenPipeError:
        os._exit(0)  # Whoever read the output has had enough, and flushing it would fail again.
    except Exception as error:
        explanation = _explanation(error)
        if explanation is None:
            raise
        print(f"girsa: {explanation}", file=sys.stderr)
        sys.exit(1)
