"""Where the loop meets the presenter: replays, announcements, and the outputs of a live table."""
