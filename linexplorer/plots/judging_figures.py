"""The figures that judge a fit."""

from linexplorer.plots.catalogue import Entry

FIGURES: tuple[Entry, ...] = ()
