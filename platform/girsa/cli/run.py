"""`girsa run`."""

from typing import Annotated

import typer

from girsa.cli import options


def run(
    analyzer: Annotated[str | None, typer.Argument(help="Leave it out to list the analyzers.")] = None,
    collection: options.Collections = None,
    work: options.Works = None,
    witness: options.Witnesses = None,
    settings: options.Settings = None,
    detach: options.Detach = False,
) -> None:
    """Run an analyzer over the corpus, or part of it, after whatever it needs."""
    from girsa.api import Girsa
    from girsa.cli.following import follow

    if analyzer is None:
        _list_analyzers()
        return
    girsa = Girsa()
    run_id = girsa.start(analyzer, options.parameters(settings), **options.selected(collection, work, witness))
    if detach:
        print(f"Started run {run_id}. Follow it with `girsa jobs watch {run_id}`.")
    else:
        follow(girsa, run_id, cancel_on_interrupt=True)


def _list_analyzers() -> None:
    from girsa import plugins
    from girsa.analysis.analyzer import analyzer_class
    from girsa.cli.display import describe_plugin

    for name in plugins.installed("analyzer"):
        kind = analyzer_class(name)
        describe_plugin(f"{name} {kind.version}", kind)
