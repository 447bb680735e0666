"""The computer's play: a search within the round, over a learned value. It knows the rules, and nothing else."""
