from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from linexplorer.plots.grid_page import lay_out_grid
from linexplorer.plots.layer_marks import layer_marks, tallest_count
from linexplorer.plots.marks import Text
from linexplorer.plots.page import Placing, lay_out
from linexplorer.plots.plot import Axis, Curve, Grid, Labels, Marginal, Plot
from linexplorer.plots.scales import Rect
from tests.plots.looks import LOOK, scales

ENDS = np.array([0.0, 1.0])
EQUATION = "price = 1" + " + 2.5 × a predictor" * 40


def texts(marks):
    return [mark for mark in marks if isinstance(mark, Text) and mark.text]


def extent(text):
    width, half = LOOK.width_of(text.text, text.font), text.font.size / 2
    if text.upright:
        return Rect(text.x - half, text.y - width / 2, text.x + half, text.y + width / 2)
    left = text.x - width * {"left": 0, "center": 0.5, "right": 1}[text.align]
    return Rect(left, text.y - half, left + width, text.y + half)


def overlap(a, b):
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom


def lines(count):
    return tuple(Curve(ENDS, ENDS, place, label=f"line {place}") for place in range(count))


@pytest.mark.parametrize("entries", [0, 3, 30])
@pytest.mark.parametrize(("width", "height", "scale"), [(900, 560, 1), (400, 170, 1), (1024, 700, 2.5)])
def test_no_text_is_clipped_or_covers_the_data_or_other_text(entries, width, height, scale):
    axis = Axis("a long name " * 20, (0, 750_000))
    plot = Plot(axis, axis, lines(entries), "A title " * 30, (EQUATION, "RMSE 1", "R² 0.5", "More"))
    whole = Rect(0, 0, width, height)
    page = lay_out(plot, None, whole, replace(LOOK, scale=scale), Placing())
    extents = [extent(text) for text in texts(page.over)]
    assert all(whole.holds(*rect[:2]) and whole.holds(*rect[2:]) for rect in extents)
    assert not any(overlap(a, b) for a, b in combinations([page.frame.rect, *extents], 2))
    assert page.frame.rect.height > height / 5


def test_a_legend_counts_what_it_has_no_room_for():
    page = lay_out(Plot(Axis(), Axis(), lines(30)), None, Rect(0, 0, 500, 170), LOOK, Placing())
    words = [text.text for text in texts(page.over)]
    assert f"and {30 - sum(word.startswith('line') for word in words)} more" in words


def test_an_equation_wraps_before_a_sign():
    page = lay_out(Plot(Axis(), Axis(), notes=(EQUATION,)), None, Rect(0, 0, 700, 500), LOOK, Placing())
    first, second = (text.text for text in texts(page.over) if "predictor" in text.text)
    assert first.endswith("predictor")
    assert second.startswith("+ 2.5") and second.endswith("…")


def test_equal_scales_widen_one_axis():
    plot = Plot(Axis(span=(0, 1)), Axis(span=(0, 10)), equal_scales=True)
    frame = lay_out(plot, None, Rect(0, 0, 800, 400), LOOK, Placing()).frame
    assert frame.x.gain == pytest.approx(-frame.y.gain)
    assert frame.view.y == pytest.approx((0, 10))


def test_a_grids_frames_are_alike_under_one_legend():
    plots = tuple(
        Plot(Axis("x", visible=row == 2), Axis("y", (0, 10 ** (3 * row)), visible=column == 0), lines(2))
        for row in range(3)
        for column in range(3)
    )
    page = lay_out_grid(Grid(plots, 3), Rect(0, 0, 800, 600), LOOK)
    cells = [
        lay_out(p, None, rect, page.cell_look, placing)
        for p, (rect, placing) in zip(plots, page.cells, strict=True)
    ]
    assert np.ptp([(cell.frame.rect.width, cell.frame.rect.height) for cell in cells], axis=0).max() <= 1
    assert len({cell.frame.rect.left for cell in cells}) == 3
    everything = texts(page.marks + [mark for cell in cells for mark in cell.over])
    assert [text.text for text in everything].count("line 0") == 1


def test_labels_give_way_to_earlier_ones():
    labels = Labels(np.full(3, 0.5), np.full(3, 0.5), ("one", "two", "three"))
    one, two = texts(layer_marks(labels, scales(), LOOK))
    assert (one.text, two.text) == ("one", "two")
    assert two.x < 300 < one.x
    assert len(texts(layer_marks(replace(labels, avoid_overlap=False), scales(), LOOK))) == 3


def test_marginals_on_one_axis_share_a_scale():
    both = (Marginal("x", ENDS, np.array([10.0])), Marginal("x", ENDS, np.array([5.0])))
    tall, short = (400 - np.nanmin(layer_marks(m, scales(), LOOK, tallest_count(m, both))[0].y) for m in both)
    assert tall == pytest.approx(2 * short)
