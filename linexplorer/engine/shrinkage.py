"""Penalised least squares on the reduced rows: the cost of each λ depends on the terms alone."""

from functools import cached_property

import numpy as np

from linexplorer.arrays import Floats, Ints
from linexplorer.engine.problem import Settings
from linexplorer.engine.reduction import Reduction, triangle_of
from linexplorer.engine.solution import LinearSolution, Solution
from linexplorer.feedback import Progress, unwatched

# An SVD is accurate only beside its largest value, so columns that differ by more than this need QR.
_GRADED = 1e5
_WIDE = 400


class Shrinkage:
    """‖q − Xv‖² + λ(α‖v‖₁ + (1 − α)‖v‖²), where v holds the weights of the live terms, times their scales.

    X and q are the factor's rows for the centred data, which takes care of the intercept.
    """

    def __init__(self, reduction: Reduction) -> None:
        self.reduction = reduction
        self.intercept = reduction.columns.problem.intercept
        self.live = np.flatnonzero(reduction.scaling.live)
        self.scales = reduction.scaling.scales[self.live]
        self.matrix: Floats = reduction.raw_factor[int(self.intercept) :, self.live + 1] / self.scales
        self.target: Floats = reduction.factor[int(self.intercept) :, -1]
        self.linear: Floats = self.target @ self.matrix

    @cached_property
    def gram(self) -> Floats:
        return self.matrix.T @ self.matrix

    @cached_property
    def spectrum(self) -> tuple[Floats, Floats, Floats]:
        """The SVD of X, without the values that are rounding."""
        left, values, right = np.linalg.svd(self.matrix, full_matrices=False)
        kept = values > 1e-14 * values.max(initial=0.0)
        return left[:, kept], np.asarray(values[kept], np.float64), right[kept]

    @cached_property
    def principal(self) -> Floats:
        """The centred coefficients of X's principal directions, each with fitted values of length 1."""
        _, values, right = self.spectrum
        return self.slopes(right.T / values)

    @cached_property
    def graded(self) -> bool:
        norms = np.linalg.norm(self.matrix, axis=0)
        return 0 < len(norms) <= _WIDE and bool(norms.max() > _GRADED * norms.min())

    def solve(
        self, settings: Settings, start: Floats | None = None, progress: Progress = unwatched
    ) -> Floats:
        """v, for λ above 0."""
        l1, l2 = settings.lam * settings.alpha / 2, settings.lam * (1 - settings.alpha)
        if l1 == 0:
            return self._ridge(l2)
        from linexplorer.engine.quadratic import minimise_quadratic

        if l1 < 1e-9 * np.abs(self.linear).max(initial=0.0):
            start = None  # so small a λ cannot tell nearly dependent terms apart, and a start would show
        size = len(self.live)
        if size > max(_WIDE, len(self.matrix)):
            from linexplorer.engine.wide import minimise_wide

            return minimise_wide(
                self.matrix, self.target, np.full(size, l1), np.full(size, l2), start, progress
            )
        hessian = self.gram
        if l2:
            hessian = hessian.copy()
            hessian.flat[:: size + 1] += l2
        return minimise_quadratic(hessian, self.linear, np.full(size, l1), start, progress)

    def slopes(self, scaled: Floats) -> Floats:
        """Centred coefficients, (1 + terms[, k]), for v of shape (live[, k]). Beside an intercept, their
        fitted values have mean 0."""
        factor = self.reduction.factor
        raw = np.zeros((factor.shape[1] - 1, *scaled.shape[1:]))
        raw[self.live + 1] = (scaled.T / self.scales).T
        centred = self.reduction.columns.basis.from_raw(raw)
        if self.intercept:
            centred[0] = -(factor[0, 1:-1] @ centred[1:]) / factor[0, 0]
        return centred

    def coefficients(self, scaled: Floats) -> Floats:
        """The same, with the intercept that least squares gives them."""
        centred = self.slopes(scaled)
        if self.intercept:
            factor = self.reduction.factor
            centred[0] += factor[0, -1] / factor[0, 0] + self.reduction.columns.shift
        return centred

    def raw(self, scaled: Floats, centred: Floats) -> Floats:
        """The raw coefficients of a fit given both ways, with zeros kept exact."""
        raw = np.zeros(len(centred))
        raw[0] = self.reduction.columns.basis.to_raw(centred)[0]
        raw[self.live + 1] = scaled / self.scales
        return raw

    def start_from(self, warm: Solution | None) -> Floats | None:
        """v for an earlier solution. One that is dense where rows are few is further than no start."""
        if not isinstance(warm, LinearSolution):
            return None
        if len(self.live) > len(self.matrix) and warm.settings.lam * warm.settings.alpha == 0:
            return None
        scaled: Floats = warm.weights[0, self.live] * self.scales
        return scaled

    def hat_root(self, l2: float, scales: Floats, active: Ints) -> Floats:
        """T, of shape (1 + terms, k), such that a row's leverage is u‖zT‖² for its centred columns z.

        Only the `active` terms take part, under the penalty l2·‖scales · w‖².
        """
        among = np.flatnonzero(np.isin(self.live, active))
        ratios = (self.scales / scales[self.live])[among]
        _, values, right = np.linalg.svd(self.matrix[:, among] * ratios, full_matrices=False)
        kept = values > 1e-14 * values.max(initial=0.0)
        scaled = np.zeros((len(self.live), int(kept.sum())))
        scaled[among] = ratios[:, None] * right[kept].T / np.sqrt(values[kept] ** 2 + l2)
        root = self.slopes(scaled)
        if self.intercept:
            root = np.column_stack([np.eye(len(root), 1) / self.reduction.factor[0, 0], root])
        return root

    def _ridge(self, l2: float) -> Floats:
        if self.graded:
            size = len(self.live)
            rows = np.block([[self.matrix, self.target[:, None]], [np.sqrt(l2) * np.eye(size, size + 1)]])
            triangle = triangle_of(rows)[:size]
            return np.asarray(np.linalg.solve(triangle[:, :-1], triangle[:, -1]), np.float64)
        left, values, right = self.spectrum
        return (values / (values**2 + l2) * (self.target @ left)) @ right
