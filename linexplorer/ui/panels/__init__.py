"""The docked panels and tabs."""
