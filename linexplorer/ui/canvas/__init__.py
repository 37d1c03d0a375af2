"""Paints a plot description in a pyqtgraph widget and reports gestures."""
