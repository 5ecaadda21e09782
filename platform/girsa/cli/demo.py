"""`girsa demo`."""

import os
import sys
from contextlib import suppress
from typing import Annotated

import typer

_NEXT = """\
The sample is in a database of its own, so that it is never evidence for your texts. Try, with --demo:
  girsa --demo restore 'משה קבל [?] מסיני ומסרה ליה[?]'
  girsa --demo sql "SELECT witness, ref, text, state FROM words WHERE state <> 'extant'"
  girsa --demo search 'על שלשה דברים'
  girsa --demo serve
  girsa --demo export synopsis --work Mishnah -o synopsis.html
Then, with your own texts:
  girsa import FILE --convention djd --collection mine
  girsa run restore --collection mine"""


def choose_database(
    demo: Annotated[bool, typer.Option("--demo", help="Use the database of `girsa demo`.")] = False,
) -> None:
    if demo:
        from girsa.demo import demo_url

        os.environ["GIRSA_DATABASE_URL"] = demo_url()


def demo() -> None:
    """Import a small constructed sample, run every analyzer on it, show the results, and in a terminal serve them."""
    from girsa import plugins
    from girsa.cli.display import print_table
    from girsa.cli.following import follow
    from girsa.db import reader
    from girsa.demo import STEPS, demo_girsa, import_sample

    girsa = demo_girsa()
    import_sample(girsa)
    print(
        "The sample is constructed: well-known ancient texts, with invented witnesses and damage.\n"
    )
    for step in STEPS:
        if step.analyzer in plugins.installed("analyzer"):
            follow(
                girsa,
                [girsa.start(step.analyzer, step.parameters, work=step.works)],
                cancel_on_interrupt=True,
            )
            print(f"\n{step.heading}")
            with reader.query(girsa.database, step.query) as table:
                print_table(table.columns, table.rows)
            print()
    print(_NEXT)
    if sys.stdin.isatty() and sys.stdout.isatty():
        from girsa.console.application import serve

        with suppress(KeyboardInterrupt):
            serve(
                girsa,
                "127.0.0.1",
                0,
                None,
                lambda line: print(f"\n{line}\nCtrl-C ends it.", flush=True),
            )
