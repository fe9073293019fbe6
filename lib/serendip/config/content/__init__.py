"""SyLAR's settings, a module for each component."""
