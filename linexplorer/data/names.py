"""Column names made fit for use, and the nearest to a mistyped one."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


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


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to end a refusal with, or nothing."""
    folded = {name.casefold(): name for name in known}
    nearest = get_close_matches(word.casefold(), folded, n=1, cutoff=0.5)
    return f" Did you mean “{folded[nearest[0]]}”?" if nearest else ""
