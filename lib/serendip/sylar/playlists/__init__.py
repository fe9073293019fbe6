"""Ordered stories for a place or a route, each with its music and its reason."""
