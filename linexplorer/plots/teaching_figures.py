"""Weight space and the loss functions."""

from linexplorer.plots.catalogue import Entry

FIGURES: tuple[Entry, ...] = ()
