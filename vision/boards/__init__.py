"""Following each player's board from picture to picture, whatever the game."""
