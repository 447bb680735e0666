"""The earlier name of `ui.bidi`."""

from ui.bidi import drawn

__all__ = ["drawn"]
