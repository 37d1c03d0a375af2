"""The fonts of an exported figure: a plain sans serif, and whichever others its letters need."""

from functools import cache

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

from linexplorer.plots.marks import Font

_PREFERRED = ("Noto Sans", "Segoe UI", "Arial", "Liberation Sans")
_BUNDLED = "DejaVu Sans"


@cache
def _regular_faces() -> dict[str, str]:
    """The file of each family, with sans serif ones first."""
    faces = sorted(
        (face for face in font_manager.fontManager.ttflist if face.style == "normal"),
        key=lambda face: ("Sans" not in face.name, "Mono" in face.name, face.name, face.weight != 400),
    )
    files: dict[str, str] = {}
    for face in faces:
        # One has a placeholder for every letter, and the other holds bitmaps.
        if "Last Resort" not in face.name and "Color Emoji" not in face.name:
            files.setdefault(face.name, face.fname)
    return files


@cache
def _letters(family: str) -> frozenset[int]:
    try:
        return frozenset(FT2Font(_regular_faces()[family]).get_charmap())
    except (OSError, RuntimeError, KeyError):  # matplotlib's list of fonts can be out of date.
        return frozenset()


class Fonts:
    """Learns the families that a figure needs from the texts that it measures."""

    def __init__(self) -> None:
        self._families = [*[name for name in _PREFERRED if _letters(name)][:1], _BUNDLED]
        self._seen: set[str] = set()
        self._widths: dict[tuple[str, Font], float] = {}

    @property
    def all_truetype(self) -> bool:
        for family in self._families:
            with open(_regular_faces()[family], "rb") as file:
                if b"CFF " in file.read(1024):  # The name of a table of PostScript outlines.
                    return False
        return True

    def properties(self, text: str, font: Font) -> FontProperties:
        for letter in sorted(set(text) - self._seen):
            self._seen.add(letter)
            for family in (*self._families, *_regular_faces()):
                if ord(letter) in _letters(family):
                    self._families += [family] * (family not in self._families)
                    break
        weight = "bold" if font.bold else "normal"
        return FontProperties(family=[*self._families, "sans-serif"], weight=weight, size=font.size)

    def width_of(self, text: str, font: Font) -> float:
        if (text, font) not in self._widths:
            size = text_to_path.get_text_width_height_descent(text, self.properties(text, font), ismath=False)
            self._widths[text, font] = size[0]
        return self._widths[text, font]
