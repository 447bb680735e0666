"""The nine-row game."""
