"""Memory of recent work, so that an edit redoes only the stages after it."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Cache:
    """Holds what the last few requests used, which bounds it by the size of the work in hand.

    It belongs to one thread.
    """

    def __init__(self, requests: int = 2) -> None:
        self._generations: list[dict[Hashable, Any]] = [{} for _ in range(requests)]
        self._unfinished: dict[Hashable, Any] = {}

    def end_request(self) -> None:
        self._generations, self._unfinished = [{}, *self._generations[:-1]], {}

    def abandon_request(self) -> None:
        """Its stages may serve the next, but must neither pile up nor push out those of finished requests."""
        self._unfinished, self._generations[0] = self._generations[0], {}

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        for generation in (self._generations[0], self._unfinished, *self._generations[1:]):
            if key in generation:
                return self.remember(key, generation[key])  # type: ignore[no-any-return]
        return self.remember(key, make())

    def remember(self, key: Hashable, value: T) -> T:
        self._generations[0][key] = value
        return value

    def recall(self, key: Hashable) -> Any:
        """The value last remembered under this key, or None: a starting point for the next of its kind."""
        return self.get(key, lambda: None)
