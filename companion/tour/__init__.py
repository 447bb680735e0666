"""Each kind of screen at a simulated table, for `demo --screenshots` and the tests."""
