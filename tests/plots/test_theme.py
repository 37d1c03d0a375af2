import numpy as np
import pytest

from linexplorer.plots.theme import DARK, HIGH_CONTRAST, LIGHT, channels

pytestmark = pytest.mark.parametrize("theme", [LIGHT, DARK, HIGH_CONTRAST])


def contrast(first, second):
    """WCAG's ratio."""
    shares = np.array([channels(first), channels(second)]) / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    darker, lighter = sorted(linear @ (0.2126, 0.7152, 0.0722) + 0.05)
    return lighter / darker


def test_text_and_marks_stand_out_from_the_background(theme):
    assert all(contrast(theme.colour(role), theme.background) >= 4.5 for role in ("ink", "muted"))
    roles = ("point", "fit", "alternate", "flag", "accent")
    assert all(contrast(theme.colour(role), theme.background) >= 3 for role in roles)


def test_the_palette_has_ten_colours_and_wraps(theme):
    assert len({theme.colour(place) for place in range(10)}) == 10
    assert theme.colour(len(theme.palette) + 1) == theme.colour(1)
