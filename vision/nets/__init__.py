"""Two small networks, trained on the simulated table by the scripts in `training/`."""
