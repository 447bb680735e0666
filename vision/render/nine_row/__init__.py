"""The nine-row kit's artwork, and a simulated printed copy of it."""
