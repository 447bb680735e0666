"""Pixels to a reading, and what the components look like. Knows nothing of rules, turns or devices."""
