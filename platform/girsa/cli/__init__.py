"""The `girsa` command. Each subcommand imports what it needs only when it runs."""

import logging
import os
import sys

import typer

from girsa import plugins
from girsa.cli import (
    db,
    demo,
    doctor,
    evaluate,
    export,
    fetch,
    import_,
    jobs,
    refresh,
    remove,
    restore,
    review,
    run,
    search,
    serve,
    sql,
    user,
)
from girsa.errors import GirsaError


def _application() -> typer.Typer:
    app = typer.Typer(
        help="A corpus platform for Hebrew manuscripts.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(demo.choose_database)
    app.command("import")(import_.import_files)
    for command in (
        fetch.fetch,
        remove.remove,
        run.run,
        refresh.refresh,
        restore.restore,
        search.search,
        search.identify,
        search.similar,
        sql.sql,
        export.export,
        evaluate.evaluate,
        serve.serve,
        doctor.doctor,
        demo.demo,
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
    """One line for what the user can put right. None for a fault of Girsa's, which keeps its traceback."""
    if isinstance(error, GirsaError | OSError):
        return str(error)
    import psycopg
    from pydantic import ValidationError

    if isinstance(error, psycopg.OperationalError):
        return f"the database failed: {str(error).splitlines()[0]}"
    if isinstance(error, ValidationError) and error.title == "Settings":
        return "; ".join(
            f"GIRSA_{fault['loc'][0]}".upper() + f": {fault['msg']}" for fault in error.errors()
        )
    return None


def main() -> None:
    logger = logging.getLogger("girsa")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        _application()(prog_name="girsa")
    except BrokenPipeError:
        os._exit(0)
    except Exception as error:
        if (explanation := _explanation(error)) is None:
            raise
        print(f"girsa: {explanation}", file=sys.stderr)
        sys.exit(1)
