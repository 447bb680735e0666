"""The speed benchmark: the product beside two yardsticks, on one core."""
