"""What is kept in the data folder: every game's events, and the table's calibration."""
