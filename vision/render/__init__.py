"""The simulated table: a scene goes in and a picture comes out."""
