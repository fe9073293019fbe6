"""SyLAR: which news and music belong at a place."""
