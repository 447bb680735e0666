"""Kivy screens: they draw an immutable view model and send back commands."""
