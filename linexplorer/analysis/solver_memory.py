"""Small results that are slow to make, kept for as long as their solver: longer than a lane's cache would."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from linexplorer.engine.solver import Solver

T = TypeVar("T")

_KEPT: WeakKeyDictionary[Solver, dict[Hashable, Any]] = WeakKeyDictionary()
_MOST_KEPT = 16


def remembered(solver: Solver, key: Hashable, make: Callable[[], T]) -> T:
    """Neither the key nor the value may hold the solver. Two threads at worst both make the value."""
    kept = _KEPT.get(solver, {})
    value: T = kept[key] if key in kept else make()
    others = [(other, made) for other, made in _KEPT.get(solver, {}).items() if other != key]
    _KEPT[solver] = dict([*others[-_MOST_KEPT:], (key, value)])
    return value
