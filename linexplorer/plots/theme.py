"""The colours of a plot. The palettes extend Okabe and Ito's, which colour-blind readers can tell apart."""

from dataclasses import dataclass

from linexplorer.plots.plot import Colour


@dataclass(frozen=True)
class Theme:
    dark: bool
    palette: tuple[str, ...]
    background: str
    ink: str
    muted: str
    grid: str
    point: str
    fit: str
    alternate: str
    flag: str
    accent: str
    stark: bool = False
    """Solid markers and heavier lines, for a washed-out projector."""

    def colour(self, colour: Colour) -> str:
        """As #rrggbb."""
        if isinstance(colour, str):
            return str(getattr(self, colour))
        return self.palette[colour % len(self.palette)]


def channels(colour: str) -> tuple[int, int, int]:
    """The red, green and blue of #rrggbb."""
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def _palette(codes: str) -> tuple[str, ...]:
    return tuple(f"#{code}" for code in codes.split())


LIGHT = Theme(
    dark=False,
    palette=_palette("0072b2 e08a00 009e73 cc6fa5 56b4e9 882255 999933 332288 8c613c 6f7782"),
    background="#ffffff",
    ink="#1b2129",
    muted="#66707d",
    grid="#e9ecf0",
    point="#5486b5",
    fit="#d9480f",
    alternate="#12343b",
    flag="#c2104c",
    accent="#9326e8",
)
DARK = Theme(
    dark=True,
    palette=_palette("4aa8e8 f0a62e 22c497 e58fc0 b3e2fa f0e442 a08cf5 f26d5b c49a6c b4bcc7"),
    background="#191c21",
    ink="#e9ecf1",
    muted="#9aa4b1",
    grid="#292e36",
    point="#5b92c7",
    fit="#ff8a3d",
    alternate="#f3e6a1",
    flag="#ff6fae",
    accent="#d9a1ff",
)
HIGH_CONTRAST = Theme(
    dark=False,
    palette=_palette("0050b3 d16a00 007a55 b8348a 1590c9 6b0f3a 757500 24126e 70421a 444444"),
    background="#ffffff",
    ink="#000000",
    muted="#303030",
    grid="#d6d6d6",
    point="#1f62b8",
    fit="#d92b00",
    alternate="#000000",
    flag="#a3005c",
    accent="#7a00d6",
    stark=True,
)
