"""Audio files as the 33 features by which SyLAR compares music."""
