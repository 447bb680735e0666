"""What serves a game with pattern lines, a wall and a floor, wherever its own home says nothing."""
