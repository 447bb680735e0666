"""Azul (2017), on the coloured wall."""
