"""Finds the places, persons and organisations that documents name, and where those places are."""
