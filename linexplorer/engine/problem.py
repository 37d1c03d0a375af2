"""What is to be fitted, and the settings that can change without preparing it again."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from linexplorer.arrays import Floats, Mask
from linexplorer.engine.design import Design


@dataclass(frozen=True, eq=False)
class Problem:
    design: Design
    target: NDArray[Any]
    """float64 values, or integer class codes from 0. Of two classes, 1 is the positive one."""
    rows: Mask
    """The rows to fit. They are finite, with positive weights; the others may hold anything."""
    weights: Floats | None = None
    n_classes: int = 0
    """0 for regression."""
    intercept: bool = True
    standardize: bool = True
    shared_scale: tuple[int, ...] = ()
    """Terms, such as pixels, that are all divided by the root of their mean variance."""


@dataclass(frozen=True)
class Settings:
    lam: float = 0.0
    alpha: float = 0.0
    """The L1 share of the penalty λ·(α‖w‖₁ + (1 − α)‖w‖₂²)."""
    tau: float = 0.5
    k: int = 5
    shared_variance: bool = False
