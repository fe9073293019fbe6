"""Who went where, and what follows from it: DataFrames in, DataFrames out."""
