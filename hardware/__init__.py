"""Cameras, files, buttons, light, sound and the watchdog. Knows nothing of tiles or games."""
