"""The commands in the menus and the toolbar, as tables."""
