"""Azul (2017), on the grey wall."""
