"""Fit regression lines and logistic boundaries to a table, and watch them move."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from linexplorer.api import explore

__version__ = "0.1.0"
__all__ = ["explore"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command line and the engine start without Qt.
    if name == "explore":
        from linexplorer.api import explore

        return explore
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
