"""One module for each group of screens. A page is anything that makes a view from a context."""
