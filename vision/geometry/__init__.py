"""Where things lie: the lens, the table's plane, and fitting shapes to points."""
