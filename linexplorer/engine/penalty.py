"""The penalty on a classifier's coefficients, and the choice among softmax coefficients that fit alike."""

from dataclasses import dataclass

import numpy as np

from linexplorer.arrays import Floats


@dataclass(frozen=True, eq=False)
class Penalty:
    """Σⱼ l1ⱼ|θⱼ| + l2ⱼθⱼ², summed over the functions too. Both have one entry a term."""

    l1: Floats
    l2: Floats

    @classmethod
    def none(cls, n_terms: int) -> "Penalty":
        return cls(np.zeros(n_terms), np.zeros(n_terms))

    @property
    def is_none(self) -> bool:
        return not (self.l1.any() or self.l2.any())

    def of(self, coefficients: Floats) -> float:
        return float((np.abs(coefficients) @ self.l1 + coefficients**2 @ self.l2).sum())

    def steepest(self, coefficients: Floats, slope: Floats) -> Floats:
        """The least subgradient, which is 0 at the optimum, given the slope of the loss and the L2 part."""
        at_zero = np.sign(slope) * np.maximum(np.abs(slope) - self.l1, 0)
        return np.where(coefficients != 0, slope + self.l1 * np.sign(coefficients), at_zero)

    def centred(self, coefficients: Floats) -> Floats:
        """Shift each term's coefficients together, which softmax cannot see, to where they cost least.

        That is a sum of zero without an L1 part, and a median of zero with nothing else. Of an even
        number of classes the lower median is taken, so that the answer is unique and sparse.
        """
        if len(coefficients) == 1:
            return coefficients
        median = np.sort(coefficients, axis=0)[(len(coefficients) - 1) // 2]
        shifts: Floats = np.where(self.l1 == 0, coefficients.mean(axis=0), median * (self.l2 == 0))
        return coefficients - shifts
