"""The components of classic Azul, both sides of the board."""
