"""Labels that differ only by letter case."""

import re

import numpy as np

from linexplorer.data.cells import cells_of, taken
from linexplorer.data.column import Column, Kind
from linexplorer.data.labels import label_column

_SHORT_WORDS = ("no", "ok", "on", "ja", "si")


def case_variants(column: Column, words_only: bool) -> list[list[str]]:
    """Each group of spellings, commonest first. With `words_only`, none where case may carry meaning."""
    if words_only and not isinstance(column.levels, tuple):
        return []
    groups: dict[str, list[int]] = {}
    for code, level in enumerate(column.levels):
        groups.setdefault(level.lower(), []).append(code)
    clashes = [codes for codes in groups.values() if len(codes) > 1]
    if not clashes:
        return []
    counts = np.bincount(column.values[column.values >= 0], minlength=len(column.levels))
    variants = [
        [column.levels[code] for code in sorted(codes, key=lambda code: -counts[code])] for codes in clashes
    ]
    spellings = [spelling for group in variants for spelling in group]
    are_words = any(map(_is_word, spellings)) and not any(map(_is_code, spellings))
    return variants if are_words or not words_only else []


def merged(column: Column, variants: list[list[str]], kind: Kind | None) -> Column:
    chosen = {spelling: group[0] for group in variants for spelling in group}
    levels = cells_of([*(chosen.get(level, level) for level in column.levels), ""])
    return label_column(column.name, taken(levels, column.values % len(levels)), kind)


def _is_word(label: str) -> bool:
    has_letters = sum(map(str.isalpha, label)) >= 3
    return (
        has_letters and (" " in label or not any(map(str.isdigit, label)))
    ) or label.lower() in _SHORT_WORDS


def _is_code(label: str) -> bool:
    """Short, and cased as no word is: `mW`, or a genotype such as `AaBbCc`."""
    is_short = len(label) <= 4 or bool(re.fullmatch(r"(?:([a-z])\1)+", label.lower()))
    return is_short and label not in (label.lower(), label.upper(), label.title())
