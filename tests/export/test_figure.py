import io
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import font_manager
from PIL import Image

from linexplorer.export.figure import FigureOptions, render_figure
from linexplorer.feedback import UserError
from linexplorer.plots.plot import Area, Axis, Curve, Grid, Plot, Points, PointStyle, Shading, View
from linexplorer.plots.theme import DARK, LIGHT, channels

ENDS = np.array([0.0, 1.0])
SMALL = FigureOptions(4, 3, 50)
PLOT = Plot(
    Axis("a<b"),
    Axis("$x_1_2$"),
    (Points(ENDS, ENDS, (PointStyle(label="R&D"),)), Curve(ENDS, ENDS, label="_fit")),
    title="<img src=x>",
    notes=("y = 1 + 2 × x",),
)


def bare(*layers, x=(0, 1), y=(0, 1)):
    return Plot(Axis(span=x, visible=False), Axis(span=y, visible=False), layers)


def pixels(figure, options=SMALL, view=None):
    return np.array(Image.open(io.BytesIO(render_figure(figure, "png", options, view))))


def words(figure, options=SMALL, view=None):
    root = ElementTree.fromstring(render_figure(figure, "svg", options, view))
    return [element.text for element in root.iterfind(".//{*}text")]


@pytest.mark.parametrize(("across", "down", "dpi"), [(1400, 900, 200), (1001, 577, 96), (413, 290, 300)])
def test_a_png_has_exactly_the_asked_size(across, down, dpi):
    assert pixels(PLOT, FigureOptions(across / dpi, down / dpi, dpi, 6)).shape == (down, across, 4)


def test_vector_files_have_the_asked_size_and_a_pdf_embeds_its_fonts():
    pdf = render_figure(PLOT, "pdf", SMALL)
    assert b"/MediaBox [ 0 0 288 216 ]" in pdf
    assert b"/FontFile2" in pdf
    assert b'width="288pt" height="216pt"' in render_figure(PLOT, "svg", SMALL)


def test_text_stays_text_letter_for_letter():
    assert set(words(PLOT)) >= {"a<b", "$x_1_2$", "<img src=x>", "R&D", "_fit", "y = 1 + 2 × x"}
    assert "a b" in words(replace(PLOT, title="a\x01b"))


def test_a_png_shows_its_text():
    assert (pixels(replace(bare(), title="Homes"))[:20, :, :3] < 128).any()


def test_options_replace_the_title_and_labels():
    shown = set(words(PLOT, replace(SMALL, title="Homes", x_label="Area", y_label="")))
    assert shown >= {"Homes", "Area"}
    assert not shown & {"a<b", "$x_1_2$", "<img src=x>"}


def test_a_view_sets_the_range():
    assert "1,000,002" in words(PLOT, view=View((1_000_001, 1_000_005), (0, 1)))


def test_a_grid_shows_every_plot():
    grid = Grid(tuple(replace(bare(), title=name) for name in "abc"), 2, "All")
    assert words(grid) == ["All", "a", "b", "c"]


@pytest.mark.parametrize(
    ("background", "corner"), [("white", (255, 255, 255, 255)), ("dark", (*channels(DARK.background), 255))]
)
def test_backgrounds(background, corner):
    assert tuple(pixels(PLOT, replace(SMALL, background=background))[0, 0]) == corner
    assert pixels(PLOT, replace(SMALL, background="transparent"))[0, 0, 3] == 0


def test_a_line_through_timestamps_passes_through_the_middle():
    x = 1.7e12 + 86_400_000 * np.array([0, 4])
    plot = bare(Curve(x, np.array([1.0, 9.0]), width=6), x=tuple(x), y=(1, 9))
    view = View((x.mean() - 43.2, x.mean() + 43.2), (5 - 1e-6, 5 + 1e-6))
    assert tuple(pixels(plot, view=view)[75, 100, :3]) == channels(LIGHT.fit)


def test_shading_has_its_first_row_at_the_bottom_and_later_layers_on_top():
    shading = Shading((0, 1), (0, 1), (0, 1), np.array([[0], [1]]), np.ones((2, 1)), smooth=False)
    image = pixels(bare(shading, Area(np.array([0.7, 2, 2, 0.7]), np.array([-1.0, -1, 2, 2]), 2, 1)))
    found = [tuple(image[row, column, :3]) for row, column in [(120, 50), (30, 50), (30, 170)]]
    assert found == [channels(LIGHT.colour(place)) for place in range(3)]
    assert tuple(image[30, 198, :3]) == (255, 255, 255)


@pytest.mark.parametrize("form", ["svg", "pdf"])
def test_a_million_points_make_a_small_file(form):
    random = np.random.default_rng(0)
    styles = tuple(map(PointStyle, range(3)))
    noise = Points(*random.random((2, 1_000_000)), styles, random.integers(0, 3, 1_000_000))
    plot = replace(PLOT, layers=(noise,))
    assert 20_000 < len(render_figure(plot, form, FigureOptions())) < 2_000_000


@pytest.mark.skipif(
    not any("CJK" in face.name for face in font_manager.fontManager.ttflist), reason="needs a CJK font"
)
def test_other_scripts_fall_back_to_a_font_that_has_them():
    plot = replace(PLOT, title="面积 السعر")
    assert b"CJK" in render_figure(plot, "pdf", SMALL)
    with warnings.catch_warnings(action="error"):
        assert (pixels(plot) != pixels(replace(PLOT, title="价格 السعر"))).any()


@pytest.mark.parametrize(
    "change",
    [
        {"width": 0},
        {"height": np.nan},
        {"width": 1e6},
        {"dpi": 0},
        {"width": 90, "dpi": 2000},
        {"font_size": 90},
    ],
)
def test_absurd_sizes_are_refused(change):
    with pytest.raises(UserError):
        render_figure(PLOT, "png", replace(SMALL, **change))


def test_threads_give_the_same_bytes():
    forms = ["pdf", "svg", "png"] * 2
    with ThreadPoolExecutor(3) as pool:
        files = list(pool.map(lambda form: render_figure(PLOT, form, SMALL), forms))
    assert files[:3] == files[3:]


def test_importing_loads_neither_matplotlib_nor_qt():
    code = "import sys, linexplorer.export.figure; print({'matplotlib', 'PySide6'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
