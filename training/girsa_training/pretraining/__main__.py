"""Trains from a prepared folder, without a database.

accelerate launch -m girsa_training.pretraining FOLDER
"""

import sys
from pathlib import Path

from girsa import GirsaError
from girsa.allocation import many_objects
from girsa.cli.display import tell
from girsa_training.pretraining.folder import PretrainingFolder


def main(arguments: list[str]) -> None:
    if len(arguments) != 1:
        raise GirsaError("give the folder that `girsa train encoder --prepare` wrote")
    with many_objects():
        from girsa_training.pretraining.loop import pretrain

    pretrain(PretrainingFolder(Path(arguments[0])), tell)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except GirsaError as error:
        sys.exit(f"girsa: {error}")
