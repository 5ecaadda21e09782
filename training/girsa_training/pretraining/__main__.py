"""Runs the loop on a prepared folder, without a database: `accelerate launch -m girsa_training.pretraining FOLDER`."""

import sys
from pathlib import Path

from girsa import GirsaError
from girsa.cli.display import tell
from girsa_training.pretraining.folder import Folder
from girsa_training.pretraining.loop import pretrain

if __name__ == "__main__":
    try:
        if len(sys.argv) != 2:
            raise GirsaError("give the folder that `girsa train encoder --prepare` wrote")
        pretrain(Folder(Path(sys.argv[1])), tell)
    except GirsaError as error:
        sys.exit(f"girsa: {error}")
