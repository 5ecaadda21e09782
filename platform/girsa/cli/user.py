"""`girsa user`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

lazy from girsa.cli.display import print_table
lazy from girsa.console.accounts import add_account, change_account, list_accounts, remove_account
lazy from girsa.db.database import Database

app = typer.Typer(help="Keep the accounts of a shared console.", no_args_is_help=True)


class Role(StrEnum):
    reader = "reader"
    editor = "editor"
    admin = "admin"


def _password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))


@app.command()
def add(name: str, role: Role = Role.reader) -> None:
    """Make an account. The password is asked for, or read from standard input."""
    with Database().connect() as connection:
        add_account(connection, name, role.value, _password())
    print(f"Added {name} as {role.value}.")


@app.command()
def change(
    name: str,
    role: Role | None = None,
    password: Annotated[bool, typer.Option("--password", help="Ask for a new one.")] = False,
) -> None:
    """Change an account's role or password."""
    with Database().connect() as connection:
        change_account(connection, name, role and role.value, _password() if password else None)
    print(f"Changed {name}.")


@app.command()
def remove(name: str) -> None:
    """Remove an account. Its reviews stay."""
    with Database().connect() as connection:
        remove_account(connection, name)
    print(f"Removed {name}.")


@app.command("list")
def list_users() -> None:
    """List the accounts."""
    with Database().connect() as connection:
        print_table(["name", "role"], list_accounts(connection))
