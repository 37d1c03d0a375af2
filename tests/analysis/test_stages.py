"""An edit redoes only the stages after it, and cached stages never change an answer."""

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from linexplorer.analysis import edits
from linexplorer.analysis.analyse import analyse
from linexplorer.analysis.cache import Cache
from linexplorer.analysis.captions import filled_caption
from linexplorer.analysis.filter_edits import OPEN, set_range
from linexplorer.analysis.row_values import fitted
from linexplorer.analysis.samples import open_sample
from linexplorer.analysis.table_edits import rename_column
from linexplorer.data.rowset import RowSet
from linexplorer.export.facts import filter_text


@pytest.fixture(scope="module")
def ames():
    return open_sample("ames")


def in_turn(dataset, *documents):
    cache = Cache()
    for document in documents:
        yield analyse(dataset, document, cache)
        cache.end_request()


def test_moving_lambda_keeps_the_solver_and_flagging_keeps_the_terms(ames):
    moved = edits.set_fit(ames.document, lam=50.0)
    flagged = edits.flag(moved, RowSet.of([1498]))
    first, second, third = in_turn(ames.dataset, ames.document, moved, flagged)
    assert second.fit.solver is first.fit.solver and second.rows is first.rows
    assert third.fit.terms is first.fit.terms and third.fit.with_flagged.solver is first.fit.solver
    assert third.fit.metrics == approx(analyse(ames.dataset, flagged).fit.metrics)


def test_the_cache_forgets_what_recent_requests_did_not_use():
    cache, made = Cache(requests=2), []
    for key in "aabca":
        cache.get(key, lambda key=key: made.append(key))
        cache.end_request()
    assert made == list("abca")


def test_a_level_that_the_fit_has_not_seen_gets_no_fitted_value(ames):
    poor = ames.dataset["KitchenQuality"].values == ames.dataset["KitchenQuality"].levels.index("Po")
    document = edits.flag(edits.set_extra(ames.document, ["KitchenQuality"]), RowSet.from_mask(poor))
    fit = analyse(ames.dataset, document).fit
    assert np.array_equal(np.isnan(fitted(fit)), poor)
    assert np.isfinite(fitted(fit.with_flagged)).all()


def test_moving_a_predictor_onto_an_axis_keeps_the_model(ames):
    document = edits.set_x(edits.set_extra(ames.document, ["LotArea"]), ames.dataset, "LotArea")
    assert (document.x, document.extra) == ("LotArea", ("LivingArea",))


def test_the_class_never_stays_on_the_x_axis(ames):
    document = edits.set_class(
        edits.set_x(ames.document, ames.dataset, "FullBaths"), ames.dataset, "FullBaths"
    )
    assert document.variables().target == "FullBaths"
    assert len(document.variables().predictors) == 2


def test_a_reason_replaces_an_old_one_and_a_bare_flag_does_not(ames):
    document = edits.flag(ames.document, RowSet.of([1, 2]), "typo")
    document = edits.flag(edits.flag(document, RowSet.of([2, 3])), RowSet.of([1]), "sold twice")
    assert [document.flag_reason(row) for row in (1, 2, 3)] == ["sold twice", "typo", ""]


def test_abandoned_requests_do_not_pile_up():
    cache = Cache()
    cache.get("finished", lambda: 0)
    cache.end_request()
    for key in "abc":
        cache.get(key, lambda: 1)
        cache.abandon_request()
    assert [cache.recall(key) for key in ("finished", "a", "b", "c")] == [0, None, None, 1]


def test_renaming_a_column_keeps_a_caption_live(ames):
    document = replace(ames.document, caption="LivingArea adds {weight[LivingArea]}")
    renamed = rename_column(document, ames.dataset, "LivingArea", "Area")
    assert filled_caption(analyse(ames.dataset, renamed)) == "LivingArea adds 111.7"


def test_a_range_with_an_open_end_is_described_by_the_other(ames):
    document = set_range(ames.document, "LivingArea", (OPEN[0], 2000.0))
    assert filter_text(analyse(ames.dataset, document)) == "LivingArea <= 2000"
