"""`girsa train restore`."""


def train() -> None:
    raise NotImplementedError
