"""Serendip."""
