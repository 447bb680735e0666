"""Stained Glass of Sintra: a simulated box (`box`, `art`) and a reader (`layout`) that knows nothing of it."""
