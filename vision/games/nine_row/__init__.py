"""Nine-row's components: one description, which the printed kit, the simulated table and the reader all follow."""
