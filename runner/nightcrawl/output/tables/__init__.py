"""A run's tables: their columns and rows, and their export."""
