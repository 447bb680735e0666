"""The printable nine-row kit."""
