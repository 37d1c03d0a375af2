"""Column names made fit for use."""

from collections.abc import Sequence


def distinct_names(written: Sequence[str]) -> list[str]:
    """Each on one line. A blank name becomes `Column 3`, and a second `x` becomes `x (2)`."""
    tidy = [" ".join(name.split()) for name in written]
    reserved = set(tidy)
    copies: dict[str, int] = {}
    names = []
    for position, given in enumerate(tidy, 1):
        name = stem = given or f"Column {position}"
        if not given or given in copies:
            while name in reserved:
                copies[stem] = copies.get(stem, 1) + 1
                name = f"{stem} ({copies[stem]})"
        copies.setdefault(given, 1)
        reserved.add(name)
        names.append(name)
    return names
