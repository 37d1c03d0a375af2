"""Losses, penalties, solvers, inference and validation: arrays in, frozen results out."""
