"""Games as JSON: written from a history, and read back, checked and scored."""
