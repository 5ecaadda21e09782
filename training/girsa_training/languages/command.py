"""`girsa train languages`."""

from pathlib import Path
from typing import Annotated

import typer
lazy import numpy as np

lazy from girsa.cli.display import print_table
lazy from girsa.text.language_model import WEIGHTS_FILE
lazy from girsa_training.languages.fitting import fit
lazy from girsa_training.languages.testing import TESTED_FOLD, accuracy_rows
lazy from girsa_training.languages.texts import geniza_documents, literary_texts


def train(
    corpus: Annotated[Path, typer.Argument(help="The folder of the development corpus.")],
    shipped: Annotated[
        bool, typer.Option("--shipped", help="Refit, and overwrite the weights in the package.")
    ] = False,
) -> None:
    """For developers: test the model that tells languages apart, or refit it first."""
    documents = geniza_documents(corpus)
    if shipped:
        fitted_on = [document for document in documents if document.fold != TESTED_FOLD]
        np.save(WEIGHTS_FILE, fit([*fitted_on, *literary_texts(corpus)]).weights)
        print(f"Wrote {WEIGHTS_FILE}.")
    held_out = [document for document in documents if document.fold == TESTED_FOLD]
    print_table(["language", "held-out documents", "right"], accuracy_rows(held_out))
