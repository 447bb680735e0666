"""Serves the page for phones: one presenter for each page that is open, on a thread of its own."""
