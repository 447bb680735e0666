"""Seeded scripts that render examples and train the networks in `vision/nets/`."""
