"""How well a position fits what the camera saw. Nothing here searches, decides or knows the time."""
