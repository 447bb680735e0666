"""A tiny game that is in no box. It proves that a game needs only its own folder, and a line in each list."""
