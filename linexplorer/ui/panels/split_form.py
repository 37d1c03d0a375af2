"""Which rows are held out as validation and test sets."""

from functools import partial

from linexplorer.analysis import tuning_edits as tuning
from linexplorer.analysis.cache import Cache
from linexplorer.analysis.document import Document
from linexplorer.analysis.terms import categorical
from linexplorer.ui.panels.column_choices import including
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.chooser import Choices
from linexplorer.ui.widgets.form import Form
from linexplorer.ui.widgets.text import plain_label


class SplitForm(Form):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._cache = Cache()
        self.choice(
            "Hold out",
            lambda _: tuple(tuning.SPLIT_TITLES.items()),
            lambda document: document.split.by,
            lambda document, by: tuning.set_split_by(document, store.table, by),
            tip="Keep validation and test rows out of the fit. They are drawn hollow.",
        )
        self.choice(
            "By column",
            self._columns,
            lambda document: document.split.column,
            lambda document, name: tuning.set_split_column(document, store.table, name, document.split.by),
            lambda document: document.split.by in ("column", "time"),
            "The column that names each row's set, or that puts the rows in time order.",
        )
        warning = plain_label(
            "It is a predictor too, and new levels cannot be scored.", wrap=True, muted=True
        )
        self.add("", warning, when=self._splits_a_predictor)
        self._add_set("Test", "test", "scored only at the end: they influence nothing")
        self._add_set("Validation", "validation", "used to choose between fits")
        self.whole_number(
            "Seed",
            0,
            2**31 - 1,
            lambda document: min(document.search.seed, 2**31 - 1),
            tuning.set_seed,
            lambda document: document.split.by != "time" or document.search.over == "lambda-and-mix",
            "Another seed deals other folds, and other random sets.",
        )
        self.check(
            "Final refit",
            lambda document: document.split.final,
            lambda document, final: tuning.set_split(document, final=final),
            lambda document: tuning.wants_validation(document.split),
            "Fit to the training and validation sets together. The test score is then the one to report.",
        )

    def refresh(self) -> None:
        super().refresh()
        self._cache.end_request()

    def _add_set(self, title: str, field: str, purpose: str) -> None:
        def by_column(document: Document) -> bool:
            return document.split.by == "column"

        self.whole_number(
            title,
            0,
            95,
            lambda document: round(100 * getattr(document.split, field)),
            lambda document, share: tuning.set_split(document, **{field: share / 100}),
            lambda document: document.split.by in ("random", "time"),
            f"The share of the rows that are {purpose}.",
        ).setSuffix(" %")
        self.add(
            "", plain_label(f"{title} rows"), when=by_column, tip=f"The values whose rows are {purpose}."
        )
        self.checklist(
            f"{title} rows",
            self._levels,
            lambda document: getattr(document.split, f"{field}_levels"),
            partial(tuning.set_levels, field=f"{field}_levels"),
            by_column,
            rows=3,
        )

    def _splits_a_predictor(self, document: Document) -> bool:
        name = document.split.column
        is_predictor = document.split.by == "column" and name in document.variables().predictors
        return is_predictor and not self.store.table[name].is_numeric

    def _columns(self, document: Document) -> Choices:
        table, by = self.store.table, document.split.by
        columns = self._cache.get(("columns", table, by), lambda: tuning.split_columns(table, by))
        return including([(column.name, column.name) for column in columns], document.split.column)

    def _levels(self, document: Document) -> Choices:
        return [
            (level, level)
            for level in categorical(self.store.table[document.split.column], self._cache).levels
        ]
