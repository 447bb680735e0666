"""What the commands print for people, line by line, in English."""
