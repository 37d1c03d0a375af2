"""The choices that define one fit."""

from typing import Literal

from msgspec import Struct

from linexplorer.engine.models import MODELS, Model
from linexplorer.engine.problem import Settings

Penalty = Literal["l2", "l1", "elastic"]
PENALTY_TITLES: dict[Penalty, str] = {"l2": "Ridge", "l1": "Lasso", "elastic": "Elastic net"}


class Variables(Struct, frozen=True):
    target: str
    predictors: tuple[str, ...]
    classify: bool


class FitSpec(Struct, frozen=True, omit_defaults=True):
    model: str = "least-squares"
    penalty: Penalty = "l2"
    lam: float = 0.0
    l1_ratio: float = 0.5
    """α, which only the elastic net reads."""
    tau: float = 0.5
    k: int = 5
    shared_variance: bool = False
    threshold: float = 0.5
    """The probability at which a two-class logistic fit draws its boundary."""
    degree: int = 1
    interactions: tuple[tuple[str, str], ...] = ()
    references: tuple[tuple[str, str], ...] = ()
    """(column, level), where the reference is not the first level present."""
    intercept: bool = True
    standardize: bool = True
    weights: str = ""
    positive: str = ""
    """Of more than two classes, this one is fitted against the rest."""
    hc3: bool = False
    keep: int | None = None
    """Refit without a penalty on the terms that it selects: at most this many, or all of them at 0."""
    pinned: Variables | None = None
    """A pinned fit keeps its own columns. The others follow the axes."""
    name: str = ""
    drawn: bool = True

    @property
    def kind(self) -> Model:
        return MODELS[self.model]

    @property
    def alpha(self) -> float:
        return {"l2": 0.0, "l1": 1.0, "elastic": self.l1_ratio}[self.penalty]

    @property
    def penalised(self) -> bool:
        return self.kind.linear and self.lam > 0

    @property
    def uses_hc3(self) -> bool:
        return self.hc3 and self.kind.has_hc3

    @property
    def settings(self) -> Settings:
        return Settings(
            self.lam if self.kind.linear else 0.0, self.alpha, self.tau, self.k, self.shared_variance
        )
