"""Results turned into plot descriptions, without Qt or matplotlib."""
