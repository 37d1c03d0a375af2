"""Figures of the table's columns."""

from linexplorer.plots.catalogue import Entry

FIGURES: tuple[Entry, ...] = ()
