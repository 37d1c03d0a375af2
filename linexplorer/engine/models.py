"""The table of models. Everything else asks it what a model can do."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal

from linexplorer.engine.problem import Problem
from linexplorer.engine.solver import Solver

Loss = Literal["squared", "huber", "bisquare", "absolute", "quantile", "logistic"]


@dataclass(frozen=True)
class Model:
    name: str
    title: str
    solver_path: str
    """module.Class in the engine, imported on first use."""
    loss: Loss | None
    """None for a model that minimises nothing."""
    regresses: bool = True
    classifies: bool = False
    binary_only: bool = False
    setting: str = ""
    """The field of `Settings` that this model alone reads."""

    @property
    def linear(self) -> bool:
        """Linear models take a penalty, row weights and an intercept."""
        return self.loss is not None

    @property
    def has_hc3(self) -> bool:
        return self.loss in ("squared", "logistic")

    def solver(self, problem: Problem) -> Solver:
        module, name = self.solver_path.split(".")
        solver: Solver = getattr(import_module(f"linexplorer.engine.{module}"), name)(problem)
        return solver


_CLASSIFIES: dict[str, Any] = {"regresses": False, "classifies": True}
_COMPARISON: dict[str, Any] = {"classifies": True, "loss": None}

MODELS = {
    model.name: model
    for model in (
        Model("least-squares", "Least squares", "least_squares.LeastSquares", "squared"),
        Model("huber", "Huber", "m_estimate.Huber", "huber"),
        Model("bisquare", "Bisquare", "m_estimate.Bisquare", "bisquare"),
        Model("lad", "Least absolute deviations", "quantile.LeastAbsolute", "absolute"),
        Model("quantile", "Quantile", "quantile.Quantile", "quantile", setting="tau"),
        Model("logistic", "Logistic", "logistic.Logistic", "logistic", **_CLASSIFIES),
        Model(
            "threshold", "Thresholded line", "threshold.Threshold", "squared", binary_only=True, **_CLASSIFIES
        ),
        Model("knn", "Nearest neighbours", "neighbours.Neighbours", setting="k", **_COMPARISON),
        Model(
            "naive-bayes", "Naive Bayes", "naive_bayes.NaiveBayes", setting="shared_variance", **_COMPARISON
        ),
    )
}


def models_for(classify: bool) -> list[Model]:
    return [model for model in MODELS.values() if (model.classifies if classify else model.regresses)]
