"""All that the user chose for one view of a table. Frozen, hashable and saved as it stands."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from linexplorer.analysis.spec import FitSpec, Variables
from linexplorer.data.rowset import RowSet
from linexplorer.data.shaping import Shaping


class LevelFilter(Struct, frozen=True):
    column: str
    excluded: tuple[str, ...]


class RangeFilter(Struct, frozen=True):
    column: str
    low: float
    high: float


class Filter(Struct, frozen=True, omit_defaults=True):
    """A row is in the analysis if it passes every part."""

    expression: str = ""
    levels: tuple[LevelFilter, ...] = ()
    ranges: tuple[RangeFilter, ...] = ()
    hidden: RowSet = RowSet()
    keep_totals: bool = False


class Flag(Struct, frozen=True, omit_defaults=True):
    rows: RowSet
    reason: str = ""


class Split(Struct, frozen=True, omit_defaults=True):
    """How rows are parted into training, validation and test sets."""

    by: Literal["none", "random", "column", "time"] = "none"
    column: str = ""
    """The column that names each row's set, or that gives the time order."""
    validation: float = 0.0
    test: float = 0.2
    """Shares of the rows, at random or in time order."""
    validation_levels: tuple[str, ...] = ()
    test_levels: tuple[str, ...] = ()
    """The column's values that put a row in those sets."""
    seed: int = 0
    final: bool = False
    """Fit on the training and validation sets together."""


class Search(Struct, frozen=True, omit_defaults=True):
    """How λ and its kin are chosen."""

    method: Literal["k-fold", "leave-one-out", "validation-set"] = "k-fold"
    folds: int = 5
    seed: int = 0
    rule: Literal["minimum", "one-standard-error"] = "minimum"
    over: Literal["lambda", "lambda-and-mix", "k", "degree"] = "lambda"
    grid: tuple[float, ...] = ()
    """The values to try. Empty: taken from the data."""


MOST_GENERATED_ROWS = 10_000
MOST_GENERATED_CLASSES = 7
MOST_NOISE_FEATURES = 100
MOST_EARLIER_DRAWS = 12
Point = tuple[float, float]


class Recipe(Struct, frozen=True, omit_defaults=True):
    """How a generated table was drawn."""

    kind: Literal["line", "outliers", "wave", "twins", "blobs", "separable", "xor", "spreads"]
    rows: Annotated[int, Meta(ge=2, le=MOST_GENERATED_ROWS)] = 60
    noise: Annotated[float, Meta(ge=0, le=100)] = 1.0
    classes: Annotated[int, Meta(ge=2, le=MOST_GENERATED_CLASSES)] = 2
    """Of blobs."""
    noise_features: Annotated[int, Meta(ge=0, le=MOST_NOISE_FEATURES)] = 0
    seed: Annotated[int, Meta(ge=0, lt=2**31)] = 1
    earlier: Annotated[int, Meta(ge=0, le=MOST_EARLIER_DRAWS)] = 0
    """How many of the seeds before this one have left their fits behind."""


class Guess(Struct, frozen=True, omit_defaults=True):
    """The user's own b + wᵀx, with a weight for each axis that is a predictor."""

    columns: tuple[str, str, str]
    """X, Y and Class as they were when it was drawn. It means nothing on other axes."""
    intercept: float
    weights: tuple[float, ...]
    handles: tuple[Point, Point] | None = None
    """Where it was last held."""


Picture = Literal["slice", "actual", "added", "distance"]


class Display(Struct, frozen=True, omit_defaults=True):
    """What is shown. Nothing here changes the active fit."""

    picture: Picture = "slice"
    log_x: bool = False
    log_y: bool = False
    equal_scales: bool = False
    colour: str = ""
    by_group: bool = False
    label: str = ""
    lines: Literal["both", "without", "with"] = "both"
    """Which fits are drawn where rows are flagged."""
    confidence: bool = False
    prediction: bool = False
    shading: bool = True
    marginals: bool = False
    influence: bool = False
    standardised_distance: bool = False
    residuals: Literal["none", "sticks", "squares"] = "none"
    hide_fit: bool = False
    hide_penalty: bool = False
    """While presenting, the penalty's controls are put away."""
    rings: bool = True
    """Around the misclassified rows."""
    figure: str = ""
    """The name of a second figure, shown beside the plot."""
    figure_alone: bool = False
    """That figure takes the plot's place."""
    weight_terms: tuple[str, str] = ("", "")
    weight_class: str = ""
    """The axes of weight space. Where the fit has no such term or class, its first ones serve."""
    geometry: bool = False
    probe: tuple[tuple[str, float], ...] = ()
    """(column, value): the point whose perpendicular the geometry shows."""
    hide_probe: bool = False
    extents: tuple[tuple[str, float, float], ...] = ()
    """(column, low, high): what an axis covers even where there are no rows."""


class Document(Struct, frozen=True, omit_defaults=True):
    dataset: int = 0
    """The place of its table among the project's."""
    shaping: Shaping = Shaping()
    x: str = ""
    y: str = ""
    class_: str = ""
    """Empty for a regression. The same as `y` for a probability curve along `x`."""
    extra: tuple[str, ...] = ()
    """The predictors that are on no axis."""
    filter: Filter = Filter()
    flags: tuple[Flag, ...] = ()
    """No row is in two of them."""
    flag_rule: str = ""
    """Rows that meet this expression are flagged too."""
    fits: tuple[FitSpec, ...] = (FitSpec(),)
    """The active fit, then overlays and pinned fits."""
    split: Split = Split()
    search: Search = Search()
    display: Display = Display()
    caption: str = ""
    """May name live numbers, such as {rmse}: see `captions`."""
    recipe: Recipe | None = None
    guess: Guess | None = None

    @property
    def fit(self) -> FitSpec:
        return self.fits[0]

    def flag_reason(self, row: int) -> str:
        """Of a row that is flagged."""
        return next((flag.reason for flag in self.flags if row in flag.rows), self.flag_rule)

    def variables(self, spec: FitSpec | None = None) -> Variables:
        """The columns of a fit, by default the active one."""
        spec = spec or self.fit
        if spec.pinned:
            return spec.pinned
        if self.class_ and not spec.kind.classifies:
            return Variables(self.y, (self.x,), classify=False)
        target = self.class_ or self.y
        predictors = dict.fromkeys(name for name in (self.x, self.y, *self.extra) if name and name != target)
        return Variables(target, tuple(predictors), classify=bool(self.class_))
