"""Moves rows to Python functions on the executors, as Arrow."""
