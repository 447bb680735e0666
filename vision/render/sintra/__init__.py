"""A simulated copy of Stained Glass of Sintra, in our own artwork."""
