"""SyLAR's stages: each reads files and tables, calls the functions below, and writes tables."""
