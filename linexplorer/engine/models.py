"""The table of models. Everything else asks it what a model can do."""

from dataclasses import dataclass
from importlib import import_module

from linexplorer.engine.problem import Problem
from linexplorer.engine.solver import Solver


@dataclass(frozen=True)
class Model:
    name: str
    title: str
    solver_path: str
    """module.Class in the engine, imported on first use."""
    regresses: bool = False
    classifies: bool = False
    linear: bool = True
    """Linear models take a penalty, row weights and an intercept."""
    binary_only: bool = False
    has_hc3: bool = False
    setting: str = ""
    """The field of `Settings` that this model alone reads."""

    def solver(self, problem: Problem) -> Solver:
        module, name = self.solver_path.split(".")
        solver: Solver = getattr(import_module(f"linexplorer.engine.{module}"), name)(problem)
        return solver


MODELS = {
    model.name: model
    for model in (
        Model("least-squares", "Least squares", "least_squares.LeastSquares", regresses=True, has_hc3=True),
        Model("huber", "Huber", "m_estimate.Huber", regresses=True),
        Model("bisquare", "Bisquare", "m_estimate.Bisquare", regresses=True),
        Model("lad", "Least absolute deviations", "quantile.LeastAbsolute", regresses=True),
        Model("quantile", "Quantile", "quantile.Quantile", regresses=True, setting="tau"),
        Model("logistic", "Logistic", "logistic.Logistic", classifies=True, has_hc3=True),
        Model(
            "threshold",
            "Thresholded line",
            "threshold.Threshold",
            classifies=True,
            binary_only=True,
            has_hc3=True,
        ),
        Model("knn", "Nearest neighbours", "neighbours.Neighbours", True, True, linear=False, setting="k"),
        Model(
            "naive-bayes",
            "Naive Bayes",
            "naive_bayes.NaiveBayes",
            True,
            True,
            linear=False,
            setting="shared_variance",
        ),
    )
}
