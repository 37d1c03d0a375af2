"""Overviews, relations to the target, and transforms."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import chi2_contingency

from linexplorer.analysis import filter_edits, table_edits
from linexplorer.analysis.analyse import analyse
from linexplorer.analysis.cache import Cache
from linexplorer.analysis.document import Document
from linexplorer.analysis.overview import overview_of
from linexplorer.analysis.relations import ranked_columns, relation
from linexplorer.analysis.sources import open_source
from linexplorer.analysis.transforms import TRANSFORMS, transformed
from linexplorer.data.column import Column
from linexplorer.plots.catalogue import draw_figure


@pytest.fixture(scope="module")
def penguins(samples):
    return open_source("sample:penguins").dataset, pd.read_csv(samples / "penguins.csv")


def test_relations_agree_with_their_textbook_forms(penguins):
    table, frame = penguins
    rows = np.ones(table.n_rows, bool)
    a, b = [column.name for column in table.columns if column.kind == "number"][:2]
    g, h = [column.name for column in table.columns if column.kind == "category"][:2]
    assert relation(table[a], table[b], rows).value == approx(frame[a].corr(frame[b]))
    adjusted = smf.ols(f"Q('{a}') ~ C(Q('{g}'))", frame).fit().rsquared_adj
    assert relation(table[g], table[a], rows).value == approx(adjusted**0.5)
    counts = pd.crosstab(frame[g], frame[h])
    n, (r, k) = len(frame), counts.shape
    phi = chi2_contingency(counts).statistic / n - (r - 1) * (k - 1) / (n - 1)
    least = min(size - (size - 1) ** 2 / (n - 1) - 1 for size in (r, k))
    assert relation(table[g], table[h], rows).value == approx((phi / least) ** 0.5)


def test_the_ranking_leaves_out_ids_constants_and_flagged_rows(table_file):
    y = [1, 2, 3, 4, 5, 60]
    path = table_file(id=range(6), flat=[1] * 6, weak=[2, 1, 2, 1, 3, 60], down=[-1, -2, -3, -4, -5, 9], y=y)
    results = analyse(open_source(path).dataset, Document(x="weak", y="y", flag_rule="y > 50"))
    ranked = ranked_columns(results, Cache())
    assert list(ranked) == ["down", "weak"]
    assert ranked["down"].value == approx(-1)
    assert draw_figure("relations", results).y.levels[-1].startswith("down")


@given(st.lists(st.floats() | st.integers(-50, 500).map(float), max_size=30))
def test_a_histogram_holds_every_finite_value(values):
    values = np.array(values, float)
    with np.errstate(over="ignore"):
        overview = overview_of(Column("x", "number", values), np.ones(len(values), bool))
    assert overview.counts.sum() == np.isfinite(values).sum()
    assert overview.summary.missing == np.isnan(values).sum()
    assert overview.text


def test_a_transform_takes_its_columns_place_and_is_not_made_twice(table_file):
    table = open_source(table_file({"a b": [1, 4, 9], "x": [1, 3, 2], "y": [1, 2, 3]})).dataset
    document = transformed(Document(x="x", y="y", extra=("a b",)), table, "a b", TRANSFORMS[1])
    results = analyse(table, document)
    assert document.extra == ("sqrt(a b)",)
    assert results.fit.linear.weights[0] == approx([0, 1], abs=1e-12)
    assert transformed(document, results.table, "a b", TRANSFORMS[1]) == document


def test_a_change_of_kind_drops_the_columns_range():
    document = filter_edits.set_range(Document(x="x", y="y"), "x", (0, 1))
    assert not filter_edits.is_filtered(table_edits.set_kind(document, "x", "category"))
