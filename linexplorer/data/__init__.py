"""Files turned into datasets; column kinds; expressions. Knows nothing of models."""
