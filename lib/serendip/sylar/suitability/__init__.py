"""Decides at which places a document is of interest (SyLAR, section 4.1)."""
