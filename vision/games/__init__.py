"""What each game's components look like to the reader: one package for each, behind `layout.Layout`."""
