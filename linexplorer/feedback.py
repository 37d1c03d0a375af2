"""How any layer speaks to the user: refusals, notices, progress and cancellation."""

from collections.abc import Callable
from dataclasses import dataclass


class UserError(Exception):
    """Something the user can cause and mend, worded for them in one line."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""


Progress = Callable[[float], None]
"""Called with the share done, from 0 to 1, at least every 100 ms or so. May raise `Cancelled`."""


def unwatched(share: float) -> None:
    """The progress callback of work that nobody follows."""


def portion(progress: Progress, step: int, steps: int) -> Progress:
    """The progress callback for one of several equal steps."""
    return lambda share: progress((step + share) / steps)


@dataclass(frozen=True)
class Notice:
    """Something to know about a result that stands all the same."""

    code: str
    message: str
    details: tuple[str, ...] = ()
    """One line for each row or cell concerned."""
    remedy: str = ""
    """The label of a one-click remedy, which a subclass carries."""
