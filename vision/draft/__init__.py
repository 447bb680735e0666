"""The middle of the table: the factories, the centre, and the loose pieces on them."""
