"""The engine at the table: its process, the computer's turns, hints and reviews."""
