"""`girsa run`."""

from typing import Annotated

import typer

from girsa.cli import options
lazy from girsa import plugins
lazy from girsa.analysis.analyzer import analyzer_class
lazy from girsa.api import Girsa
lazy from girsa.cli.display import describe_plugin
lazy from girsa.cli.following import follow


def run(
    analyzer: Annotated[
        str | None, typer.Argument(help="Leave it out to list the analyzers.")
    ] = None,
    collection: options.Collections = None,
    work: options.Works = None,
    witness: options.Witnesses = None,
    ranges: options.Ranges = None,
    settings: options.Settings = None,
    force: Annotated[
        bool, typer.Option("--force", help="Compute everything, even what is current.")
    ] = False,
    detach: options.Detach = False,
) -> None:
    """Run an analyzer over the corpus, or part of it, after whatever it needs.

    What is current is kept.
    """
    if analyzer is None:
        _list_analyzers()
        return
    girsa = Girsa()
    selected = options.selected(collection, work, witness, ranges)
    run_id = girsa.start(analyzer, options.parameters(settings), force=force, **selected)
    if detach:
        print(f"Started run {run_id}. Follow it with `girsa jobs watch {run_id}`.")
    else:
        follow(girsa, [run_id], cancel_on_interrupt=True)


def _list_analyzers() -> None:
    for name in plugins.installed("analyzer"):
        kind = analyzer_class(name)
        describe_plugin(f"{name} {kind.version}", kind)
