"""The only Qt code. Views draw the store's state and send it edits."""
