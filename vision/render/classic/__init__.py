"""A simulated copy of classic Azul, in our own artwork."""
