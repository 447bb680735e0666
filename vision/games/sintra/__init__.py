"""Stained Glass of Sintra, as the reader knows it."""
