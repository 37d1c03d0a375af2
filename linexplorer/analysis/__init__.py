"""What the user chose, pure edits of it, and the results derived from it."""
