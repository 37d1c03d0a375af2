"""The coefficient path and the validation curves."""

from linexplorer.plots.catalogue import Entry

FIGURES: tuple[Entry, ...] = ()
