"""Draws a plot description with pyqtgraph and reports gestures."""
