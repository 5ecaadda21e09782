"""Names for witnesses in formats that cannot take every siglum."""

import re
from collections.abc import Iterable

_NOT_IN_A_NAME = re.compile("[^A-Za-z0-9א-תΑ-ΡΣ-Ωα-ωܐܒ-ܬء-غف-ي]+")


def identifiers(sigla: Iterable[str]) -> dict[str, str]:
    """A distinct name for each siglum that XML and NEXUS both accept."""
    names: dict[str, str] = {}
    for siglum in sigla:
        # The layers before and after correction are "ante" and "post correctionem".
        name = siglum.replace("*", " ac").replace("ᶜ", " pc")
        name = _NOT_IN_A_NAME.sub("_", name)
        if not name[:1].isalpha():
            name = f"w{name}"
        while name in names.values():
            name += "_"
        names[siglum] = name
    return names
